"""Runs the demo or the tests in an environment of their own, made in .venv on first use.

python3 run.py demo [OPTIONS]      any other `grader` command works too
python3 run.py test [PYTEST OPTIONS]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
_ALL = "installed[dev]"
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the project, unless that was done for these very requirements."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if any(one.exists() and one.read_text() == wanted for one in (stamp, stamp.with_name(_ALL))):
        return
    print(f"Installing into {ENVIRONMENT} ...", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("maze-grader needs Python 3.11 or later.")
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] == "test":
        install("[dev]")
        # Where Python is told to keep no bytecode, each of the tests' commands would compile anew.
        subprocess.call([PYTHON, "-m", "compileall", "-q", "grader", "reference"], cwd=ROOT)
        count = min((os.cpu_count() or 1) + 1, 8)  # One more than the cores, as some tests wait.
        workers = ["--numprocesses", str(count), "--dist", "loadfile", "--no-loadscope-reorder"]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each worker would compile every test.
        return subprocess.call([PYTHON, "-m", "pytest", *workers, *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-P", "-m", "grader", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

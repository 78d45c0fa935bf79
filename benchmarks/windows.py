"""Runs the students' commands on real Windows Python under wine, and compares them with Linux.

    python benchmarks/windows.py FOLDER [ASSIGNMENT ...]

It needs wine, micromamba and mingw (on Debian: wine wine64 gcc-mingw-w64-x86-64-win32). The first
call puts Windows Python and the dependencies into FOLDER. It exits with 1 if any result differs.

It compares each case's status, points, steps, message and findings, for:
- `check` on the solution of every shipped assignment, with practice cases for `q-learning`;
- a learner that saves with `np.save`, logs and plots, in a folder with accents in its name;
- notebooks, parts with an adapter, and a wrong update;
- a crash, a hang, a timer, keyboard input, too much memory and starting a process;
- `grade --unconfined`, `init`, `handout` and `doctor`.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import habits  # noqa: E402
from notebooks import notebook  # noqa: E402

from grader.assignment.loading import SHIPPED, shipped_names  # noqa: E402

PYTHON = "{}.{}".format(*sys.version_info)
WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}

# Wine 8 lacks this library, which pydantic's compiled core links.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE p, SIZE_T n) { return SystemFunction036(p, n); }
"""

ASSIGNMENT = """
title = "Small"
interface = "kui-rl"
[limits]
seconds = {seconds}
[[maze]]
name = "classic"
layout = "...G\\n.#.D\\nS..."
"""
ACCIDENTS = {
    "a crash": "return 1 / 0",
    "no return": "env.reset()",
    "a hang": "while True: pass",
    "a timer": """
        import threading
        stop = threading.Event(); threading.Timer(0.5, stop.set).start()
        while not stop.is_set(): env.step(0)
        return {}
    """,
    "too much memory": "bytes(1 << 50)",
    "a subprocess": "import subprocess, sys; subprocess.run([sys.executable, '-V'])",
    "a pool": "import multiprocessing; multiprocessing.Pool(2).map(abs, [1])",
    "clearing the screen": "import os; assert os.system('cls'); return {}",
    "keyboard input": "input('ž')",
}


def set_up(folder):
    if not (folder / "python.exe").exists():
        create = ["micromamba", "create", "-qy", "-p", folder, "--platform", "win-64"]
        subprocess.run([*create, "-c", "conda-forge", f"python={PYTHON}"], check=True)
    compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-x", "c", "-", "-ladvapi32", "-o"]
    library = folder / "bcryptprimitives.dll"
    subprocess.run([*compiler, library], input=PROCESS_PRNG, text=True, check=True)
    wanted, stamp = requirements(), folder / "requirements.txt"
    if not stamp.exists() or stamp.read_text() != "\n".join(wanted):
        pip = [sys.executable, "-m", "pip", "install", "-qU", "--only-binary=:all:"]
        target = ["--platform", "win_amd64", "--target", folder / "Lib/site-packages"]
        subprocess.run([*pip, *target, *wanted], check=True)
        stamp.write_text("\n".join(wanted))
    # `init` and `handout` read the project's metadata, which an installed copy has.
    (installed,) = Path(sysconfig.get_path("purelib")).glob("maze_grader-*.dist-info")
    shutil.copytree(installed, folder / "Lib/site-packages" / installed.name, dirs_exist_ok=True)


def requirements():
    """pip judges markers by this machine, so Windows' own are chosen here. click needs colorama."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    parsed = [Requirement(line) for line in listed]
    needed = [one for one in parsed if not one.marker or one.marker.evaluate(WINDOWS)]
    return ["colorama", *(f"{one.name}{one.specifier}" for one in needed)]


class Comparison:
    def __init__(self, folder, scratch):
        self.scratch, self.differences = scratch, 0
        wine = {
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b",
            "WINEPATH": f"Z:{folder}/Library/bin",
            "PYTHONPATH": f"Z:{ROOT}",
        }
        self.hosts = {
            "linux": ([sys.executable], {}),
            "windows": (["wine", folder / "python.exe"], wine),
        }

    def grader(self, host, *arguments):
        python, settings = self.hosts[host]
        return subprocess.run(
            [*python, "-m", "grader", *arguments],
            env=os.environ | settings | {"GRADER_SECRET": "a secret for benchmarks"},
            cwd=self.scratch,
            input=b"",
            capture_output=True,
        )

    def outcome(self, host, *arguments):
        """What a student would see of each case. `--out` gets a name with a space and an accent."""
        out = Path(tempfile.mkdtemp(prefix="výsledky ", dir=self.scratch))
        done = self.grader(host, *arguments, "--out", out.name)
        if not (out / "results.json").exists():
            return f"exit {done.returncode}: {done.stderr.decode(errors='replace')[-2000:]}"
        submissions = json.loads((out / "results.json").read_bytes())["submissions"]
        return [done.returncode, *(seen(case) for one in submissions for case in one["cases"])]

    def compare(self, what, *arguments, must_pass=False):
        linux, windows = (self.outcome(host, *arguments) for host in self.hosts)
        same = linux == windows and isinstance(linux, list) and not (must_pass and linux[0])
        self.report(what, same, f"  Linux:   {linux}\n  Windows: {windows}")

    def succeeds(self, *arguments, expect=0):
        done = self.grader("windows", *arguments)
        said = (done.stdout + done.stderr).decode(errors="replace")
        self.report(f"grader {' '.join(arguments)}", done.returncode == expect, said[-2000:])

    def report(self, what, holds, details):
        self.differences += not holds
        print(f"ok       {what}" if holds else f"DIFFERS  {what}\n{details}", flush=True)

    def write(self, name, content):
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name


def seen(case):
    findings = [finding["code"] for finding in case["findings"]]
    return case["name"], case["status"], case["points"], case["steps"], case["reason"], findings


def indented(code):
    return textwrap.indent(textwrap.dedent(code), "    ")


def compare_submissions(comparison):
    solution = (SHIPPED / "q-learning/solution/agent.py").read_text()
    blocks = "".join(map(indented, (habits.FILES | habits.DISPLAYS).values()))
    blocks = blocks.replace("env.reset()", "").replace(".step(0)", "")
    header = "def learn(env, episodes, alpha, gamma, epsilon):\n"
    source = "import os\n" + solution.replace(header, header + blocks)
    one_case = ["--case", "classic"]
    path = comparison.write("domácí úkol/agent.py", source)
    comparison.compare("files and plots", "check", "q-learning", path, *one_case, must_pass=True)
    path = comparison.write("agent.ipynb", notebook("!pip install gym", solution))
    comparison.compare("a notebook", "check", "q-learning", path, *one_case, must_pass=True)
    path = comparison.write("buggy/agent.py", solution.replace("gamma * ", ""))
    comparison.compare("a wrong update", "check", "q-learning", path, *one_case)
    path = SHIPPED / "lake-and-cliff/examples/saved-from-colab.ipynb"
    arguments = "check", "lake-and-cliff", os.path.relpath(path, comparison.scratch)
    comparison.compare("parts with an adapter", *arguments, "--no-practice", must_pass=True)
    comparison.write("small/assignment.toml", ASSIGNMENT.format(seconds=1))
    for name, body in ACCIDENTS.items():
        path = comparison.write("rl_agent.py", f"def learn_policy(env):\n{indented(body)}")
        comparison.compare(name, "check", "small", path)


def main(folder, *names):
    set_up(folder := Path(folder).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(folder, Path(scratch))
        comparison.succeeds("doctor", expect=3)
        compare_submissions(comparison)
        comparison.write("roomy/assignment.toml", ASSIGNMENT.format(seconds=20))
        source = (SHIPPED / "kui-rl/solution/rl_agent.py").read_text()
        for student in ("ann", "bob"):
            comparison.write(f"class/{student}/rl_agent.py", f"{source}\n# {student}")
        comparison.compare("a class", "grade", "roomy", "class", "--unconfined")
        comparison.succeeds("init", "own", "--from", "q-learning")
        comparison.succeeds("handout", "own", "--out", "handed-out")
        for name in names or shipped_names():
            solution = os.path.relpath(SHIPPED / name / "solution", scratch)
            arguments = "check", name, solution, *["--no-practice"] * (name != "q-learning")
            comparison.compare(f"the solution of {name}", *arguments, must_pass=True)
    return bool(comparison.differences)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)

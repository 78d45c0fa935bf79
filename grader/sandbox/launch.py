"""Starts the interpreters that run submissions, with none of this process's environment.

It imports little, so that a command can start the warm process before it loads anything else.
"""

import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from grader.core.errors import UsageError

FORCE_VARIABLE = "GRADER_SANDBOX"
_NEWEST_LANDLOCK = 1000

_BOOT = (
    "import gc, os, sys; gc.disable(); "  # Until `Library.close_off`: importing makes no garbage.
    "standard = sys.path[:]; sys.path += sys.argv.pop(1).split(os.pathsep); "
    "from grader.inside.disk import switch; switch.intercept(); "
    "from grader.inside.{module} import main; main(standard, *sys.argv[1:])"
)
_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
    "MPLBACKEND": "Agg",
    "MALLOC_ARENA_MAX": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "PYTHONHOME", "SYSTEMROOT")


def max_landlock() -> int | None:
    """The newest Landlock to use, or None for the portable path. Tests force older hosts."""
    forced = os.environ.get(FORCE_VARIABLE, "")
    if forced == "portable" or sys.platform != "linux":
        return None
    if not forced:
        return _NEWEST_LANDLOCK
    if forced.startswith("landlock-") and (version := forced[9:]).isdecimal():
        return int(version)
    raise UsageError(f"{FORCE_VARIABLE} is {forced!r}; use `portable` or `landlock-N`.")


def command(module: str, *arguments: str) -> list[str]:
    """Run `main` of a module of `grader.inside`, without site hooks or the working folder."""
    home = str(Path(__file__).parents[2])
    paths = dict.fromkeys([home, sysconfig.get_path("platlib"), *filter(None, sys.path)])
    search = os.pathsep.join(os.path.abspath(path) for path in paths)
    return [sys.executable, "-S", "-P", "-c", _BOOT.format(module=module), search, *arguments]


def environment(scratch: Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    return {**kept, **_SETTINGS, "HOME": str(scratch), "MPLCONFIGDIR": str(scratch)}


def make_scratch() -> Path:
    return Path(tempfile.mkdtemp(prefix="maze-grader-")).resolve()


class WarmProcess:
    """A started `grader.inside.warm`. It owns `scratch`, and ends when `control` closes."""

    def __init__(self) -> None:
        self.scratch = make_scratch()
        self.control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                command("warm", str(theirs.fileno()), str(self.scratch)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=environment(self.scratch),
                cwd="/",
                start_new_session=True,  # It outlives a killed process group, to tidy up.
            )

    def close(self) -> str:
        """Wait for it to end, and return the last thing that it complained of."""
        self.control.close()
        _, errors = self._process.communicate()
        return "".join(errors.decode(errors="replace").strip().splitlines()[-1:])

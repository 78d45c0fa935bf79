"""What the benchmarks share: timing, and a row of the table."""

import contextlib
import ctypes
import os
import resource
import subprocess
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SCRIPTS = Path(sysconfig.get_path("scripts"))
SECRET = "a secret for benchmarks"
JOBS = len(os.sched_getaffinity(0))
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Row:
    """Two times in seconds."""

    what: str
    ours: float
    peer: float

    def __str__(self):
        ratio = self.peer / self.ours
        return f"| {self.what} | {shown(self.ours)} | {shown(self.peer)} | {ratio:.3g} |"


def shown(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if abs(seconds) >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def both_times(work):
    """The wall time, and the processor time of every process that `work` starts."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # So that orphans count too.
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = seconds(work)
    with contextlib.suppress(ChildProcessError):
        while os.wait():
            pass
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def side_by_side(*works, repeats=5):
    """The median time of each, taken in turn so that a drift of the machine affects all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]


def start(script, *arguments, **options):
    changes = {"GRADER_SECRET": SECRET, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    changes["PYTHONDONTWRITEBYTECODE"] = ""  # An installed package has its bytecode.
    path = {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.Popen(
        [SCRIPTS / script, *map(str, arguments)],
        env=os.environ | changes | path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def command(script, *arguments, expect=(0,), **options):
    """Run an installed script, and return what it printed."""
    process = start(script, *arguments, **options)
    output, _ = process.communicate()
    assert process.returncode in expect, output
    return output

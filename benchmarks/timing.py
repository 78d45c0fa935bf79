"""What the benchmarks share: timing, and a row of the table."""

import os
import subprocess
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SCRIPTS = Path(sysconfig.get_path("scripts"))
SECRET = "a secret for benchmarks"
JOBS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Row:
    """Two times in seconds. The target is the least that the peer's may be, over ours."""

    what: str
    ours: float
    peer: float
    target: float
    also_holds: bool = True

    def __str__(self):
        ratio = self.peer / self.ours
        met = "yes" if ratio >= self.target and self.also_holds else "**no**"
        cells = self.what, shown(self.ours), shown(self.peer), f"{ratio:.3g}", f"{self.target:.3g}"
        return f"| {' | '.join(cells)} | {met} |"


def shown(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def side_by_side(*works, repeats=5):
    """The median time of each, taken in turn so that a drift of the machine affects all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]


def start(script, *arguments, **options):
    changes = {"GRADER_SECRET": SECRET, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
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

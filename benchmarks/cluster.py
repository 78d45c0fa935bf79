"""Grades the examples of some shipped assignments on this machine and through Dask, and compares.

    python benchmarks/cluster.py [ASSIGNMENT ...]

The usual ones cover parts, notebooks, planners and the search for a fix.
"""

import json
import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster
from timing import command

from grader.assignment.loading import SHIPPED

USUAL = "lake-and-cliff", "q-learning"


def graded(name, out, *options):
    command("grader", "grade", name, SHIPPED / name / "examples", "--out", out, *options)
    return json.loads((out / "results.json").read_bytes())["submissions"]


def main(names):
    print("| Assignment | Examples | With a fix | Differ through Dask |\n|---|---|---|---|")
    differing = []
    with tempfile.TemporaryDirectory() as scratch:
        settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": scratch}
        with LocalCluster(n_workers=1, threads_per_worker=2, **settings) as cluster:
            for name in names:
                here = graded(name, Path(scratch, f"{name}-here"))
                there = graded(name, Path(scratch, name), "--scheduler", cluster.scheduler_address)
                differ = [one["id"] for one, other in zip(here, there, strict=True) if one != other]
                fixes = sum(bool(one.get("fix")) for one in here)
                print(f"| {name} | {len(here)} | {fixes} | {len(differ)} |", flush=True)
                differing += differ
    return f"These differ: {', '.join(differing)}" if differing else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or USUAL))

"""Measures each speed target beside its peer, in one run. Needs the `benchmarks` extra.

python benchmarks/speed.py [GROUP ...]      with none, all of them: about a quarter of an hour
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the peers as for the grader.

import batch_speed
import class_speed
import reference_speed
import step_speed

GROUPS = {
    "class": class_speed.real_class,
    "steps": step_speed.steps,
    "check": batch_speed.check,
    "batch": batch_speed.batch,
    "scale": batch_speed.scale,
    "reference": reference_speed.solvers,
}


def main(names):
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
    print("| What | Ours | Peer | Peer / ours | Target | Met |\n|---|---|---|---|---|---|")
    for name in names or GROUPS:
        with tempfile.TemporaryDirectory() as scratch:
            for row in GROUPS[name](Path(scratch)):
                print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

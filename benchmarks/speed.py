"""Times the grader beside its peers on like work, in one run. Needs the `benchmarks` extra.

python benchmarks/speed.py [GROUP ...]      with none, all of them: about eight minutes
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the peers as for the grader.

import batch_speed
import step_speed

GROUPS = {
    "steps": step_speed.steps,
    "check": batch_speed.check,
    "batch": batch_speed.batch,
    "scale": batch_speed.scale,
}


def main(names):
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
    print("| What | Ours | Peer | Peer / ours |\n|---|---|---|---|")
    for name in names or GROUPS:
        with tempfile.TemporaryDirectory() as scratch:
            for row in GROUPS[name](Path(scratch)):
                print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

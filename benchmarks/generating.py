"""How long it takes to get a generated maze, or a refusal, for each interface and size.

Run it with the names of interfaces to time only those.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError

INTERFACES = """
    kui-rl kui-mdp q-learning sarsa td-evaluation model-based dyna-q exploration
""".split()
SIDES = (5, 15, 21, 35, 100)
SLIP = "slip = { forward = 0.8, left = 0.1, right = 0.1 }"
KINDS = {
    "slippery": ("dangers = 2", SLIP),
    "safe": ("dangers = 0", "rewards = { step = -0.01, goal = 10 }"),
}


def outcome(interface: str, side: int, shape: str, settings: str) -> str:
    text = (
        f'title = "t"\ninterface = "{interface}"\n[[maze]]\nname = "m"\nhidden = true\n'
        f"generate = {{ height = {side}, width = {side}, {shape} }}\n{settings}"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "assignment.toml").write_text(text, encoding="utf-8")
        cases, started = Cases(load(folder), b"benchmark"), time.process_time()
        try:
            cases.all()
            result = "maze"
        except UsageError:
            result = "refused"
    return f"{result} {time.process_time() - started:.1f} s"


def main() -> None:
    print(f"{'':24}", *(f"{f'{side}x{side}':>14}" for side in SIDES))
    for interface in sys.argv[1:] or INTERFACES:
        for kind, settings in KINDS.items():
            row = (f"{outcome(interface, side, *settings):>14}" for side in SIDES)
            print(f"{f'{interface}, {kind}':24}", *row, flush=True)


if __name__ == "__main__":
    main()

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
    approximate-q value-iteration monte-carlo
""".split()
SIDES = (5, 21, 35, 100)
SLIP = "slip = { forward = 0.8, left = 0.1, right = 0.1 }"
PART = "[[part]]\nname = 'part'\nfile = 'agent.py'\nalgorithm = '{}'\nparameters = {{ {} }}"
PARTS = {
    "value-iteration": PART.format("value-iteration", "gamma = 0.9"),
    "monte-carlo": PART.format("monte-carlo", "episodes = 500, gamma = 0.9, epsilon = 0.2"),
}
ADAPTERS = {
    "value-iteration": "def part(student, P, gamma): ...",
    "monte-carlo": "def part(student, env, episodes, gamma, epsilon): ...",
}
KINDS = {
    "slippery": ("dangers = 2", SLIP),
    "safe": ("dangers = 0", "rewards = { step = -0.01, goal = 10 }"),
}


def outcome(interface: str, side: int, shape: str, settings: str) -> str:
    head = PARTS.get(interface, f"interface = {interface!r}")
    text = (
        f'title = "t"\n{head}\n[[maze]]\nname = "m"\nhidden = true\n'
        f"generate = {{ height = {side}, width = {side}, {shape} }}\n{settings}"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "assignment.toml").write_text(text, encoding="utf-8")
        if interface in ADAPTERS:
            Path(folder, "adapter.py").write_text(ADAPTERS[interface], encoding="utf-8")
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

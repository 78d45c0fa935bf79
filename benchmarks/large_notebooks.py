"""How the processor time of `check` and of `init --from` grows with the size of a notebook.

Each notebook is the solution of `lake-and-cliff`, with more cells or with large outputs.
"""

import json
import tempfile
from pathlib import Path

from from_solution import processor_seconds
from timing import command, shown

from grader.assignment.loading import SHIPPED

SOLUTION = SHIPPED / "lake-and-cliff" / "solution" / "homework.ipynb"
EXPERIMENT = """\
def smoothed_{n}(returns, width={n} + 1):
    means = [sum(returns[i : i + width]) / width for i in range(len(returns))]
    return [0.9 * mean for mean in means]

env = gym.make("FrozenLake-v1")
Q, returns = q_learning(env, 10_000, 0.1, 0.9, 1.0, 0.999)
curve_{n} = smoothed_{n}(returns)
for state in range(16):
    print(state, Q[state].argmax(), curve_{n}[-1])
"""
PICTURE = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 100_000}}
SIZES = {
    "as shipped": (0, 0),
    "200 more cells": (200, 0),
    "1,000 more cells": (1000, 0),
    "45 MB of pictures": (1, 450),
}


def notebook(cells, pictures):
    saved = json.loads(SOLUTION.read_text(encoding="utf-8"))
    blank = {"cell_type": "code", "metadata": {}, "execution_count": None}
    blank["outputs"] = [PICTURE] * pictures
    saved["cells"] += [
        blank | {"id": f"more-{n}", "source": EXPERIMENT.format(n=n)} for n in range(cells)
    ]
    return json.dumps(saved)


def cost(*arguments):
    before = processor_seconds()
    command("grader", *arguments)
    return processor_seconds() - before


def main():
    print("| Notebook | `check` | Ratio | `init --from` | Ratio |\n" + "|---" * 5 + "|")
    first = None
    for name, size in SIZES.items():
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "homework.ipynb")
            path.write_text(notebook(*size), encoding="utf-8")
            checking = cost("check", "lake-and-cliff", path)
            times = checking, cost("init", Path(scratch, "made"), "--from", path)
        first = first or times
        cells = (f"{shown(one)} | {one / base:.1f}" for one, base in zip(times, first, strict=True))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""What `kui-rl`'s shuffled actions cost right learners, and a planner that learns nothing.

python benchmarks/shuffled_actions.py [SECRETS]
"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from grader.assignment.cases import Cases
from grader.assignment.loading import SHIPPED, load
from grader.batch import single

TESTS = Path(__file__).parents[1] / "tests"
EXAMPLES = SHIPPED / "kui-rl" / "examples"
RIGHT = [
    *sorted((TESTS / "fixtures" / "kui_rl").iterdir()),
    *sorted(EXAMPLES.glob("good-*")),
    EXAMPLES / "textbook",
]
GROUPS = {"right learners": RIGHT, "planner": [TESTS / "fixtures" / "kui_shortcut"]}


def with_shuffle(case, shuffled):
    parameters = case.parameters.model_copy(update={"shuffle_actions": shuffled})
    return replace(case, parameters=parameters, hidden=False)


def main(secrets=3):
    assignment = load("kui-rl")
    drawn = (Cases(assignment, b"secret %d" % number).all() for number in range(int(secrets)))
    hidden = [[case for case in cases if case.hidden] for cases in drawn]
    print("| Submissions | Actions | Gradings | Mean points of 5 | With full marks |")
    print("|---|---|---|---|---|")
    for name, submissions in GROUPS.items():
        for shuffled in (False, True):
            scores = [
                single.Session(assignment, path).view(cases).result.score
                for cases in ([with_shuffle(case, shuffled) for case in own] for own in hidden)
                for path in submissions
            ]
            cells = name, "shuffled" if shuffled else "plain", len(scores), f"{fmean(scores):.2f}"
            print("|", " | ".join(map(str, (*cells, scores.count(5)))), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

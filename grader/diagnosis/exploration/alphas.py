"""Q-learning with the alphas that the student's code lists beside its table."""

from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.findings.naming import Mistake
from grader.replay.algorithms import ALGORITHMS
from grader.replay.changes import columns, known
from grader.replay.exercise import Answer
from grader.replay.runs import Run
from grader.replay.steps import Steps

_COUNT = Mistake(
    "wrong-alpha-count",
    "Your list `alphas` does not have one entry for each step.",
    "Append the alpha that you used at every update, also when it has not changed.",
    "It has {listed:,} entries, but your agent took {steps:,} steps.",
)
_RANGE = Mistake(
    "alpha-out-of-range",
    "Some of your alphas are not between 0 and 1.",
    "Print what your schedule gives at the first step and at the last.",
    "At step {step:,}, alpha is {alpha}.",
)
_SHIFTED = Mistake(
    "alphas-out-of-step",
    "Your code lists each alpha after changing it, so the list is one step ahead of the updates.",
    "Append the very value that the update used.",
)

_Q_LEARNING = ALGORITHMS["q-learning"]
ALGORITHM = replace(
    _Q_LEARNING,
    mistakes=(
        *_Q_LEARNING.mistakes,
        *known(
            _SHIFTED,
            columns(alpha=lambda steps: np.append(1.0, steps.alpha)[:-1]),
            columns(alpha=lambda steps: np.append(steps.alpha[:1], steps.alpha)[:-1]),
        ),
    ),
    last_resort=(),
)


def with_alphas(steps: Steps, answer: Answer) -> Steps:
    listed = np.array(answer.alphas or [], float)[: len(steps)]
    return replace(steps, alpha=listed) if len(listed) == len(steps) else steps


def fault(run: Run) -> Finding | None:
    alphas = np.array(run.answer.alphas or [], float)
    if len(alphas) != len(run.whole):
        return _COUNT.found(listed=len(alphas), steps=len(run.whole))
    for step in np.flatnonzero(~((alphas >= 0) & (alphas <= 1)))[:1].tolist():
        return _RANGE.found(step=step + 1, alpha=f"{alphas[step]:g}")
    return None

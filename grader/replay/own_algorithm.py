"""Loads an algorithm that an instructor wrote, and makes its errors the instructor's."""

import functools
from pathlib import Path

from grader.core.errors import UsageError
from grader.core.own_code import run_file
from grader.replay.algorithms import of_own_class
from grader.replay.changes import Algorithm
from reference.learners import Learner


@functools.lru_cache(maxsize=16)
def load(path: Path, text: str, name: str) -> Algorithm:
    learner = getattr(run_file(path, text), name, None)
    if not (isinstance(learner, type) and issubclass(learner, Learner)):
        raise UsageError(f"{path} has no class `{name}` that derives from `reference.Learner`.")
    if (learner.update, learner.next_value) == (Learner.update, Learner.next_value):
        raise UsageError(f"{path}: `{name}` must define `next_value` or `update`.")
    traits = {
        "on_policy": learner.on_policy or "next_action" in text,
        "tosses_coins": learner.tosses_coins or ".choose(" in text,
        "formula": vars(learner).get("formula", ""),  # One that it inherits is another algorithm's.
    }
    return of_own_class(type(name, (learner,), traits))

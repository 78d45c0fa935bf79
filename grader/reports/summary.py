"""What `grader grade` prints."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.results import Outcome


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    yield lambda done, total: None


def print_summary(outcome: Outcome, out: Path) -> None:
    for one in outcome.results.submissions:
        print(one.id, one.score, [(c.status, c.attempts) for c in one.cases], one.cases[0].reason)
    print(outcome.ran, outcome.reused, outcome.faults)

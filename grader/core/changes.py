"""A change of score from one grading to the next."""

from datetime import datetime

from grader.core.records import Frozen


class Change(Frozen):
    when: datetime
    """The changes of one regrade share it."""
    id: str
    name: str = ""
    old_score: float | None
    new_score: float | None
    cause: str
    joined: bool = False
    """They were not in the class before, so no score of theirs changed."""

"""How a folder shows whose it is. The pytest plugin reads this in every run, so it is light."""

from pathlib import Path
from typing import Literal

STUDENTS_COPY = "# The students' copy of an assignment for maze-grader."
"""The first line of a handout's `assignment.toml`."""


def command_for(file: Path) -> Literal["check", "validate"] | None:
    """What tests this `assignment.toml`: None unless `handout` or `init` made its folder."""
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        if text.readline(200).strip() == STUDENTS_COPY:
            return "check"
    from grader.assignment.secret import FINGERPRINT_FILE

    return "validate" if file.with_name(FINGERPRINT_FILE).exists() else None

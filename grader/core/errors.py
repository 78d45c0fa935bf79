"""Whose fault it is. The answer decides the exit code and whether anyone gets a zero."""

import difflib
from collections.abc import Iterable

USAGE_EXIT_CODE, HOST_EXIT_CODE = 2, 3


class UsageError(Exception):
    """The command, the assignment or a staff file is wrong. Exit 2; nobody is scored."""


class HostError(Exception):
    """The grader or its machine failed. Exit 3; the score is null, never zero."""


class Refusal(Exception):
    """One student's files cannot be graded. The message is shown to that student."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or else lists them."""
    choices = list(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."

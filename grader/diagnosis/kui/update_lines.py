"""Picks the lines of a learner's update from those that it executed after a step."""

import re
from collections.abc import Sequence

from grader.core.records import Line
from grader.sandbox.source import Place, Source

_MOST_LINES = 4
_LONGEST_STATEMENT = 4


def update_lines(executed: Sequence[Place], source: Source) -> tuple[Line, ...]:
    """The line that writes to the table, which comes first, and those that compute what it uses."""
    kept, used = [], set[str]()
    for file, line in (*executed, *executed):  # Twice, as helpers come before their callers.
        in_the_write = file == executed[0][0] and 0 <= line - executed[0][1] < _LONGEST_STATEMENT
        if in_the_write or _result_of(source, (file, line)) in used:
            kept.append((file, line))
            used.update(re.findall(r"\w+", source.statement(file, line)))
    frames = source.frames(sorted(list(dict.fromkeys(kept))[:_MOST_LINES]))
    return tuple(one.location for one in frames)


def _result_of(source: Source, place: Place) -> str | None:
    """The name that a line assigns to, or that of the function from which it returns."""
    text = source.statement(*place)
    if text.startswith("return ") and (function := source.nearest("^def ", [place])):
        text = source.statement(*function)
    match = re.match(r"def (\w+)|(?:\w+\.)*(\w+)\s*(?::[^=]+|[-+*/])?=[^=]", text)
    return match and (match[1] or match[2])

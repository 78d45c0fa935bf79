"""Prints lines in which users' text stays text, on a terminal and in a CI log."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Sequence

import click

from grader.core.phrases import printable

Part = str | tuple[str, str]
"""Text, or text and the name of a style."""

_COLOURS = {"good": "green", "part": "yellow", "bad": "red", "fault": "magenta"}
_WIDEST = 100
# GitHub's runner obeys `::name::` at the start of a line, after any spaces, and `##[name]`
# anywhere in it.
_COMMAND = re.compile(r"^\s*:(?=:)|##(?=\w*\[)")


def is_terminal() -> bool:
    return sys.stdout.isatty()


def width() -> int:
    return min(shutil.get_terminal_size().columns - 1, _WIDEST) if is_terminal() else _WIDEST


def say(*parts: Part) -> None:
    """Print one line."""
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    line = "".join(_styled(printable(text.expandtabs(4)), style) for text, style in pairs)
    encoding = sys.stdout.encoding or "utf-8"
    line = line.rstrip().encode(encoding, "replace").decode(encoding)
    click.echo(_COMMAND.sub(r"\g<0> ", line))


def paragraph(text: str, style: str = "", indent: int = 0, lead: str = "") -> None:
    """Print wrapped text, hanging from `lead`. Empty text prints nothing."""
    margin = " " * indent
    room = max(width() - indent - len(lead), 20)
    lines = textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
    for number, line in enumerate(lines):
        say(margin, (" " * len(lead) if number else lead, style), (line, style))


def aligned(rows: Sequence[Sequence[Part]]) -> list[list[Part]]:
    """The rows padded into columns, without those that are empty."""
    cells = [[(part, "") if isinstance(part, str) else part for part in row] for row in rows]
    widths = [max(len(text) for text, _ in column) for column in zip(*cells, strict=True)]
    sized = (zip(row, widths, strict=True) for row in cells)
    return [[(text.ljust(size + 2), style) for (text, style), size in row if size] for row in sized]


def table(rows: Sequence[Sequence[Part]], indent: int = 2) -> None:
    for row in aligned(rows):
        say(" " * indent, *row)


def _styled(text: str, style: str) -> str:
    if not (style and text and is_terminal()) or os.environ.get("NO_COLOR"):
        return text
    if style in _COLOURS:
        return click.style(text, fg=_COLOURS[style])
    return click.style(text, bold=True) if style == "bold" else click.style(text, dim=True)

"""Pieces of a student's code, with the lines that matter marked."""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from grader.core.phrases import printable
from grader.core.records import Frame, Line
from grader.grading.disclosure import View
from grader.inside.cells import as_written
from grader.intake.files import Files
from grader.reports.causes import Cause

_CONTEXT = 1
_LONGEST_LINE = 300
_MOST_HIGHLIGHTED = 100_000
"""Characters. Longer code is shown without colours, as colouring takes about 1 s a megabyte."""


class Row(NamedTuple):
    number: int
    text: str
    marked: bool


@dataclass(frozen=True)
class Listing:
    """Lines of one file, or of one cell of a notebook. There may be gaps between them."""

    file: str
    cell: int | None
    rows: tuple[Row, ...]

    @property
    def place(self) -> str:
        """Such as "agent.py, lines 7 and 9" or "homework.ipynb, cell 4, line 7"."""
        *others, last = [str(row.number) for row in self.rows if row.marked]
        lines = f"lines {', '.join(others)} and {last}" if others else f"line {last}"
        cell = "" if self.cell is None else f", cell {self.cell}"
        return printable(f"{self.file}{cell}, {lines}")


def of_cause(view: View, cause: Cause) -> list[Listing]:
    """Where it stopped, and the lines to change if those are others and are known."""
    frames = cause.failure.frames[-1:] if cause.failure else ()
    stopped_at = {one.location for one in frames}
    lines = () if cause.guess else cause.finding.lines
    if stopped_at <= set(lines):
        return list(of_lines(view.files, lines)) or list(map(of_frame, frames))
    return [*map(of_frame, frames), *of_lines(view.files, lines)]


def of_guess(view: View, cause: Cause) -> list[Listing]:
    return list(of_lines(view.files, cause.finding.lines if cause.guess else ()))


def of_lines(files: Files | None, lines: Collection[Line]) -> Iterator[Listing]:
    """The lines with their neighbours, in one listing for each file or cell."""
    ordered = sorted(lines, key=lambda line: (line.file, line.cell or 0, line.line))
    for (file, cell), group in groupby(ordered, key=lambda line: (line.file, line.cell)):
        source = lines_of(files, file, cell) if files else []
        if marked := {line.line for line in group if 1 <= line.line <= len(source)}:
            near = {one + shift for one in marked for shift in range(-_CONTEXT, _CONTEXT + 1)}
            rows = [
                Row(n, source[n - 1], n in marked) for n in sorted(near) if 0 < n <= len(source)
            ]
            yield Listing(file, cell, _tidied(rows))


def of_frame(frame: Frame) -> Listing:
    numbered = enumerate(frame.source, frame.first_line)
    rows = [Row(number, text, number == frame.line) for number, text in numbered]
    return Listing(frame.file, frame.cell, _tidied(rows))


@functools.lru_cache(maxsize=32)
def highlighted(code: str) -> tuple[str, ...]:
    """Escaped HTML for each line of Python code, with the classes that `style.css` colours."""
    from pygments import highlight
    from pygments.lexers.python import PythonLexer
    from pygments.lexers.special import TextLexer

    lexer = PythonLexer if len(code) <= _MOST_HIGHLIGHTED else TextLexer
    html: str = highlight(f"{code}\n", lexer(stripnl=False), _formatter())
    return tuple(html.split("\n")[:-1])


@functools.cache
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)


def lines_of(files: Files, file: str, cell: int | None) -> list[str]:
    key, _ = files.position(Line(file=file, cell=cell, line=1))
    if cell is not None:
        return [as_written(text) for c in files.cells(key) if c.number == cell for text in c.lines]
    return [one.decode("utf-8-sig", "replace") for one in files.contents.get(key, b"").splitlines()]


def _tidied(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Without blank lines and the indentation that all share, so that they fit a phone."""
    texts = (printable(row.text[:_LONGEST_LINE].expandtabs(4).rstrip()) for row in rows)
    kept = [row._replace(text=t) for row, t in zip(rows, texts, strict=True) if t or row.marked]
    margin = min((len(row.text) - len(row.text.lstrip()) for row in kept), default=0)
    return tuple(row._replace(text=row.text[margin:]) for row in kept)

"""Edits for a file that Python cannot read: a colon, a bracket, an indent or an equals sign."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.inside import cells
from grader.repair.program.edits import Edit, Splice, splice, spliced
from grader.repair.program.source import Source, parse

_MAX_PARSES = 150
_CODE = re.compile(r"""(?:[^#'"\r\n]|'[^'\r\n]*'|"[^"\r\n]*")*""")
_PAIRS = {"(": ")", "[": "]", "{": "}"}


def error_in(text: str) -> SyntaxError | None:
    try:
        parse(text)
    except SyntaxError as error:
        return error
    return None


def edits(source: Source, crash: Sequence[tuple[str, int]]) -> Iterator[Edit]:
    """Those after which Python reads the file, or at least gets further."""
    lines = [line for file, line in crash if file == source.name]
    for cell in cells.split(source.text):
        if cell.broken and any(0 <= line - cell.first < len(cell.lines) for line in lines):
            yield from _in_cell(source, cell)
    if lines and not source.tree.body:
        yield from _edits(source)


def _in_cell(source: Source, cell: cells.Cell) -> Iterator[Edit]:
    """A cell that is not Python has been set aside, and is taken back whole."""
    written = Source(source.name, "".join(cells.as_written(line) + "\n" for line in cell.lines))
    starts = source.line_start
    for edit in _edits(written):
        text = cells.join([(cell.number, spliced(written.text, edit.splices))])
        lines = enumerate(text.removeprefix(cells.HEADER).splitlines(True), cell.first - 1)
        splices = (splice(source, starts(n), starts(n + 1), new) for n, new in lines)
        blamed = (starts(cell.first - 1 + written.line_at(edit.blamed[0])),)
        yield replace(edit, splices=tuple(splices), blamed=blamed)


def _edits(source: Source) -> Iterator[Edit]:
    error = error_in(source.text)
    if error is None or not error.lineno:
        return
    earlier = (n for n in range(error.lineno - 1, 0, -1) if _code(source, n).strip())
    lines = [error.lineno, *list(earlier)[:1]]
    offered = [(n, *one) for n in lines for one in _mended(source, n, n == error.lineno)]
    for line, one, kind, cost in offered[:_MAX_PARSES]:
        left = error_in(spliced(source.text, [one]))
        if left is None or (left.lineno or 0) > error.lineno:
            blamed = (source.line_start(line),)
            yield Edit(source.name, (one,), kind, cost + bool(left), blamed, has_evidence=True)


def _code(source: Source, line: int) -> str:
    found = _CODE.match(source.line(line))
    return found[0].rstrip() if found else ""


def _mended(source: Source, line: int, is_reported: bool) -> Iterator[tuple[Splice, str, float]]:
    start, code = source.line_start(line), _code(source, line)
    end, depth = start + len(code), len(code) - len(code.lstrip())
    yield Splice(end, end, ":"), "colon", 0.1
    for found in re.finditer(r"(?<![=!<>+*/-])=(?!=)|\belse if\b|&&|\|\||=>|=<", code):
        meant = {"=": "==", "else if": "elif", "&&": "and", "||": "or", "=>": ">=", "=<": "<="}
        yield Splice(start + found.start(), start + found.end(), meant[found[0]]), "syntax", 0.3
    if found_print := re.fullmatch(r"\s*print (.+)", code):
        yield Splice(start + found_print.start(1) - 1, end, f"({found_print[1]})"), "syntax", 0.1
    for opening, closing in _PAIRS.items():
        excess = code.count(opening) - code.count(closing)
        ends = [found.end() for found in re.finditer(r"[\w)\]](?![\w.(\[])", code)]
        for count, at in enumerate(reversed(ends) if excess > 0 else ()):
            yield Splice(start + at, start + at, closing), "unclosed", 0.2 + count / 10
        closers = [at for at, character in enumerate(code) if character == closing]
        for count, at in enumerate(reversed(closers) if excess < 0 else ()):
            yield Splice(start + at, start + at + 1, ""), "unopened", 0.2 + count / 10
    for found in re.finditer(r"(?<=[\w)\]]) (?=[\w(])", code[depth:]):
        at = start + depth + found.start()
        yield from ((Splice(at, at, text), "syntax", 0.8) for text in (",", " *"))
    neighbours = (_code(source, n) for n in range(line + 2, max(0, line - 12), -1))
    indents = dict.fromkeys(
        one[: len(one) - len(one.lstrip())] for one in neighbours if one.strip()
    )
    for indent in indents if is_reported else ():
        yield Splice(start, start + depth, indent), "indent", 0.3 + abs(len(indent) - depth) / 20

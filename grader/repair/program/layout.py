"""Puts whole lines into a file, and takes them out, keeping its indents and comments."""

import ast
import textwrap
from dataclasses import replace

from grader.repair.program.edits import Edit, Splice, splice
from grader.repair.program.sites import EXITS, Site
from grader.repair.program.source import Source


def before(source: Source, statement: ast.stmt, text: str) -> Splice:
    """New lines above a statement and its comments, at its depth."""
    start = _with_comments(source, statement)
    return splice(source, start, start, textwrap.indent(text, source.indent(statement)))


def after(source: Source, statement: ast.stmt, text: str) -> Splice:
    end = source.lines_span(statement)[1]
    line_end = "\n" * (source.text[end - 1] not in "\r\n")
    return splice(source, end, end, line_end + textwrap.indent(text, source.indent(statement)))


def added(site: Site, text: str, kind: str, cost: float, first: bool = False, **facts: str) -> Edit:
    """A line after the site, or else before it. The lines on both sides of the gap are shown."""
    is_above = first or isinstance(site.node, EXITS)
    line = (before if is_above else after)(site.source, site.node, text + "\n")
    near = site.start if is_above else line.start - 1
    return replace(site.edit([line], kind, cost, **facts), blamed=(near,))


def lifted(source: Source, statement: ast.stmt) -> tuple[Splice, str]:
    """The splice that takes out a statement with its comments, and their text without indent."""
    start, end = _with_comments(source, statement), source.lines_span(statement)[1]
    lines = source.text[start:end].splitlines()
    text = "".join(line.removeprefix(source.indent(statement)) + "\n" for line in lines)
    return Splice(start, end, ""), text


def one_indent(source: Source, statement: ast.stmt) -> str:
    """What the student indents by, going by the block that holds the statement."""
    parent = source.parents[statement]
    outer = source.indent(parent) if isinstance(parent, ast.stmt) else ""
    return source.indent(statement).removeprefix(outer) or "    "


def _with_comments(source: Source, statement: ast.stmt) -> int:
    line, comment = statement.lineno, source.indent(statement) + "# "
    while statement.col_offset and line > 1 and source.line(line - 1).startswith(comment):
        line -= 1
    return source.line_start(line)

"""A program written as the textbook would write it, and the way back to the student's own text.

Beginners give each step of a calculation a line and a name. The kinds of edit know a mistake by the
shape of a whole formula, so they are also shown the program with those names written out, and with
`x = x + y` as `x += y`. No line changes its number.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from grader.repair.program import temporaries
from grader.repair.program.edits import Edit, Program, Splice, splice, spliced
from grader.repair.program.flow import own_parts
from grader.repair.program.sites import quoted
from grader.repair.program.source import SUM, Source, binding, bracketed
from grader.repair.program.survey import Survey

_ADDS = re.compile(r"([\w.]+) *= *\1 *\+ *")
_LONGEST = 400
"""A name is kept if its value would take more characters than this."""


@dataclass(eq=False)
class _Piece:
    """The value of a name, or a statement that uses such names, as the short form has it."""

    span: tuple[int, int]
    """In the student's text."""
    text: str
    inner: list[tuple[int, str, "_Piece"]] = field(default_factory=list)
    """For each name that is written out in it: the offset, the name and its value."""
    adds_to: str = ""
    """The `x` of a statement that the student wrote as `x = x + y`."""

    def folded(self, text: str) -> str:
        """A changed text of this piece, with the student's names again."""
        text, own = _with_names(text, (one[1:] for one in self.inner)), self.adds_to
        return text.replace(f"{own} += ", f"{own} = {own} + ", 1) if own else text

    def innermost(self, one: Splice, old: str) -> tuple["_Piece", Splice]:
        """The piece that a splice changes, and the splice in it. `old` is what the edit quotes."""
        for start, _, value in self.inner:
            moved = Splice(one.start - start, one.end - start, one.text)
            if moved.start >= 0 and moved.end <= len(value.text):
                is_quoted = old.removesuffix("...") in value.text and value.text != self.text
                if is_quoted or value.text not in spliced(value.text, [moved]):
                    return value.innermost(moved, old)
        return self, one


def _with_names(text: str, named: Iterable[tuple[str, _Piece]]) -> str:
    for name, value in sorted(named, key=lambda one: -len(one[1].text)):
        text = re.sub(rf"(?<![\w.]){re.escape(value.text)}(?!\w)", name, text)
        while (bare := re.sub(rf"(?<![\w\])])\({name}\)", name, text)) != text:
            text = bare
    return text


class ShortForm:
    def __init__(self, survey: Survey) -> None:
        self._sources = survey.program.sources
        self._values: dict[ast.Name, _Piece] = {}
        """By the uses of their names."""
        self._changes: dict[str, list[tuple[Splice, _Piece | None]]] = defaultdict(list)
        self.names = 0
        """How many are written out."""
        uses = {site.node: own for site, own in temporaries.find(survey)}
        for source in self._sources.values():
            statements = (one for one in source.parents if isinstance(one, ast.stmt))
            for statement in sorted(statements, key=source.span):
                self._shorten(source, statement, uses.get(statement, []))
        texts = {
            name: spliced(text, [one for one, _ in self._changes[name]])
            for name, text in survey.program.texts.items()
        }
        self.program = Program(texts)

    def in_own_text(self, edit: Edit) -> Edit | None:
        """An edit of the short form as one of the student's text; None if it has no plain one."""
        source, by_piece = self._sources[edit.file], defaultdict[_Piece, list[Splice]](list)
        splices: list[Splice] = []
        for one in edit.splices:
            piece, moved = self._located(edit.file, one)
            if moved is None:
                return None
            if piece:
                piece, moved = piece.innermost(moved, edit.facts.get("old", ""))
            (by_piece[piece] if piece else splices).append(moved)
        for piece, own in by_piece.items():
            own = [one._replace(text=self._named(one.text, piece)) for one in sorted(set(own))]
            text = piece.folded(spliced(piece.text, own))
            if not all(re.search(rf"\b{name}\b", text) for _, name, _ in piece.inner):
                return None  # It would leave one of the student's lines unused.
            splices.append(splice(source, *piece.span, text))
        facts = dict(edit.facts)
        for piece in list(by_piece)[:1]:
            facts |= {key: piece.folded(facts[key]) for key in facts.keys() & {"old", "other"}}
            if facts.get("old", "").endswith("..."):  # It may break off within a name's value.
                facts["old"] = quoted(source.text[slice(*piece.span)].rpartition(" = ")[2])
        blamed = [piece.span[0] for piece in by_piece]
        blamed += (self._line_start(edit.file, one) for one in edit.blamed)
        return replace(edit, splices=tuple(sorted(splices)), blamed=tuple(blamed), facts=facts)

    def _named(self, text: str, piece: _Piece) -> str:
        """An edit may copy from an earlier line, where names have been written out too."""
        earlier = ((use.id, one) for use, one in self._values.items())
        usable = (one for one in earlier if one[1].span < piece.span and " " in one[1].text)
        return _with_names(text, usable)

    def _shorten(self, source: Source, statement: ast.stmt, uses: list[ast.Name]) -> None:
        changes = self._changes[source.name]
        if uses and isinstance(statement, ast.Assign):
            value = self._piece(source, statement.value)
            if len(value.text) <= _LONGEST:
                self._values |= dict.fromkeys(uses, value)
                self.names += 1
                changes.append((Splice(*source.span(statement), ""), None))
                return
        for part in own_parts(statement):
            piece = self._piece(source, part)
            if piece.text != source.of(part):
                changes.append((Splice(*piece.span, piece.text), piece))

    def _piece(self, source: Source, node: ast.AST) -> _Piece:
        piece, (at, end) = _Piece(source.span(node), ""), source.span(node)
        is_sum = isinstance(node, ast.Assign) and binding(node.value) == SUM
        if is_sum and (found := _ADDS.match(source.of(node))):
            piece.adds_to, piece.text, at = found[1], f"{found[1]} += ", at + found.end()
        uses = (one for one in ast.walk(node) if type(one) is ast.Name and one in self._values)
        for use in sorted(uses, key=source.span):
            value, (start, stop) = self._values[use], source.span(use)
            text = bracketed(value.text, source.level_at(use))
            piece.text += source.text[at:start]
            piece.inner.append((len(piece.text) + text.index(value.text), source.of(use), value))
            piece.text, at = piece.text + text, stop
        piece.text += source.text[at:end]
        return piece

    def _located(self, file: str, one: Splice) -> tuple[_Piece | None, Splice | None]:
        """The statement that holds a splice, and the splice in that or in the student's file."""
        shift = 0
        for change, piece in self._changes[file]:
            start = change.start + shift
            end = start + len(change.text)
            if piece and start <= one.start and one.end <= end:
                return piece, Splice(one.start - start, one.end - start, one.text)
            if one.start < end and start < one.end:
                return None, None
            shift += change.growth * (end <= one.start)
        return None, Splice(one.start - shift, one.end - shift, one.text)

    def _line_start(self, file: str, offset: int) -> int:
        source = self._sources[file]
        line = source.line(number := self.program.sources[file].line_at(offset))
        return source.line_start(number) + len(line) - len(line.lstrip(" \t"))

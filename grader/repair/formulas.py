"""Compares the student's update with the algorithm's own formula, piece by piece.

Each piece of the formula is spelt in the student's names. One traced run then evaluates the pieces
beside every edited form of a statement. An edit that makes the statement equal a piece has
evidence for it, and the smallest such edit is tried first.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from grader.repair import names, roles
from grader.repair.edits import Edit, spliced
from grader.repair.roles import Trace
from grader.repair.sites import Site, is_random
from grader.repair.source import SUM, binding, bracketed, called, dotted, parse, variables
from grader.repair.statements import is_action
from grader.repair.tables import Table, indices, writes_entry

_NOTATION = {
    r"max Q\(s', a'\)": "best(s')",
    r"mean Q\(s', a'\)": "mean(s')",
    r"(\w)'": r"\g<1>2",
}
_ROLES = {"s": roles.STATE, "a": roles.ACTION, "r": roles.REWARD}
_ROLES |= {"s2": roles.NEXT_STATE, "a2": roles.NEXT_ACTION}
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_KEPT = 3
"""So many of the edits that fit are tried for each statement."""
_MAX_WATCHES = 160

Watch = tuple[str, int, list[str]]


@dataclass(frozen=True)
class Formula:
    text: str
    """In the textbook's notation, as the worked step shows it."""

    @cached_property
    def tree(self) -> ast.expr | None:
        text = self.text
        for pattern, python in _NOTATION.items():
            text = re.sub(pattern, python, text)
        try:
            return getattr(parse(text).body[0], "value", None)
        except (SyntaxError, IndexError):
            return None

    @property
    def has_actions(self) -> bool:
        return not self.text.startswith("V(")

    @property
    def needs_next_action(self) -> bool:
        return self.tree is not None and "a2" in map(dotted, ast.walk(self.tree))

    def pieces(self) -> Iterator[tuple[ast.expr, str]]:
        """The whole first. Each has the key under which `wording` describes it."""
        for node in ast.walk(self.tree) if self.tree else ():
            used = set(map(dotted, ast.walk(node)))
            if isinstance(node, ast.BinOp | ast.Call) and used & {"s", "s2"}:
                keys = {"alpha": "change", "s": "error", "r": "target", "gamma": "discounted"}
                key = next((keys[one] for one in keys if one in used), "future")
                is_old = isinstance(node, ast.Call) and key == "error"
                yield node, "update" if node is self.tree else "old" if is_old else key


class _Missing(Exception):
    """The site has no name for something in the formula."""


class _Speller(NamedTuple):
    site: Site
    table: Table
    masks: bool
    """Whether the next state's value is replaced by 0 after a terminal step."""

    def spell(self, node: ast.expr) -> str:
        if isinstance(node, ast.BinOp) and type(node.op) in _SYMBOLS:
            left = bracketed(self.spell(node.left), binding(node))
            is_loose = isinstance(node.op, ast.Add) and binding(node.right) > SUM
            right = bracketed(self.spell(node.right), binding(node) + (not is_loose))
            return f"{left} {_SYMBOLS[type(node.op)]} {right}"
        if isinstance(node, ast.Constant):
            return repr(node.value)
        text = self._entry(node) if isinstance(node, ast.Call) else self._name(dotted(node) or "")
        if not text:
            raise _Missing
        return text

    def _entry(self, call: ast.Call) -> str | None:
        readers: dict[str, Callable[..., str | None]] = {"Q": self.table.at, "V": self.table.at}
        readers |= {"best": self._best, "mean": self.table.mean}
        if called(call) not in readers or not 1 <= len(call.args) <= 2:
            return None
        text = readers[called(call)](self.site, *map(self.spell, call.args))
        if text and self.masks and dotted(call.args[0]) == "s2":
            return f"0 if {self.spell(ast.Name(roles.TERMINATED))} else {text}"
        return text

    def _best(self, site: Site, state: str) -> str | None:
        """Where the table has no rows, the student's own function for a state's value will do."""
        own = (one for one in site.survey.functions.values() if len(one.args.args) == 2)
        getters = (
            one.name for one in own if "value" in one.name.lower() and "self" in site.scope.kinds
        )
        return self.table.best(site, state) or next(
            (f"self.{one}({state})" for one in getters), None
        )

    def _name(self, symbol: str) -> str | None:
        """A name may lack its role because of another bug, as when the state never advances."""
        site = self.site
        if name := site.named(_ROLES.get(symbol, symbol)):
            return name
        places = indices(self.table.entry) if self.table.site.function is site.function else []
        if symbol in ("s", "a") and places:
            return next(map(dotted, variables(places[0 if symbol == "s" else -1])), None)
        if symbol == "a2":
            taken = site.scope.holding(roles.ACTION)
            used = sorted(site.scope.values, key=lambda name: name not in site.reads)
            local = {name for one in site.survey.inside(site.function) for name in one.writes}
            others = (name for name in used if name in local | site.reads and name not in taken)
            return next((name for name in others if is_action(site, name)), None)
        return None


class _Piece(NamedTuple):
    text: str
    key: str


@dataclass(frozen=True)
class Comparison:
    """One statement, the pieces that can be spelt there, and the edits to evaluate."""

    site: Site
    value: ast.expr
    pieces: Sequence[_Piece]
    edits: Sequence[Edit]

    @property
    def watch(self) -> Watch:
        text, start = self.site.source.of(self.site.node), self.site.start
        edited = [spliced(text, edit.splices, start) for edit in self.edits]
        statements = [text, *(f"_ = {piece.text}" for piece in self.pieces), *edited]
        return self.site.source.name, self.site.scope.traced.line, statements

    def read(self, trace: Trace) -> tuple[bool, list[Edit]]:
        """Whether the statement equals a piece already, and else the edits that make it so."""
        file, line, statements = self.watch
        traced = (one for one in trace.lines if (one.file, one.line) == (file, line))
        rows = [
            v.watched for one in traced for v in one.visits if len(v.watched) == len(statements)
        ]
        if not rows:
            return False, []
        own, *columns = zip(*rows, strict=True)
        goals = [
            column
            for piece, column in zip(self.pieces, columns, strict=False)
            if None not in column and self._is_goal(piece, column)
        ]
        if any(_are_close(own, goal) for goal in goals):
            return True, []
        fitting = [
            replace(edit, cost=0.1 * edit.cost + 0.1 * rank, has_evidence=True)
            for edit, column in zip(self.edits, columns[len(self.pieces) :], strict=True)
            for rank in [n for n, goal in enumerate(goals) if _are_close(column, goal)][:1]
        ]
        return False, sorted(fitting, key=lambda edit: edit.cost)[:_KEPT]

    def _is_goal(self, piece: _Piece, values: Sequence[float | None]) -> bool:
        return piece.key == "update" or (len(set(values)) > 1 and not _is_write(self.site))


def _are_close(values: Sequence[float | None], goal: Sequence[float | None]) -> bool:
    return all(
        one is not None and other is not None and math.isclose(one, other, abs_tol=1e-9)
        for one, other in zip(values, goal, strict=True)
    )


def _is_write(site: Site) -> bool:
    return writes_entry(site) or isinstance(site.node, ast.Expr)


def comparison(
    site: Site, formula: Formula, table: Table, small: Callable[[], Sequence[Edit]]
) -> Comparison | None:
    """None for a statement that cannot be a piece of the update. `small` gives its small edits."""
    value = _value(site)
    pieces = list(dict.fromkeys(_spelt(site, formula, table))) if value else []
    if value is None or not any(one.key == "update" or not _is_write(site) for one in pieces):
        return None
    start, end = site.source.span(site.node)
    first = site.source.span(site.target)[1] if site.target else start
    inside = [
        one for one in small() if first <= one.splices[0].start and one.splices[-1].end <= end
    ]
    edits = [*inside, *_replacements(site, value, pieces), *_whole(site, table, pieces)]
    return Comparison(site, value, pieces, sorted(edits, key=lambda one: one.cost)[:_MAX_WATCHES])


def _value(site: Site) -> ast.expr | None:
    """The number that a statement computes. A call such as `set_value(s, a, number)` counts."""
    value = getattr(site.node, "value", None)
    if isinstance(site.node, ast.Expr):
        last = getattr(value, "args", [None])[-1:] if called(site.node.value) else []
        value = next((one for one in last if len(getattr(value, "args", ())) > 1), None)
        value = (
            value if isinstance(value, ast.BinOp) or called(site.node.value)[:3] == "set" else None
        )
    if value is None or is_random(value) or site.calls & {"step", "reset"}:
        return None
    is_other = any(site.family(name) in ("state", "flag", "rate") for name in site.writes)
    return None if is_other or isinstance(value, ast.Tuple | ast.List | ast.Dict) else value


def _spelt(site: Site, formula: Formula, table: Table) -> Iterator[_Piece]:
    for node, key in formula.pieces():
        for masks in (False, True):
            try:
                yield _Piece(_Speller(site, table, masks).spell(node), key)
            except _Missing:
                break


def _replacements(site: Site, value: ast.expr, pieces: Sequence[_Piece]) -> Iterator[Edit]:
    """A piece takes the place of part of the statement. A longer one costs more."""
    for node in ast.walk(value):
        is_number = isinstance(
            node, ast.BinOp | ast.Call | ast.Subscript | ast.IfExp | ast.Constant
        )
        is_number |= site.kind(node) == "float" and site.family(dotted(node)) != "rate"
        is_whole = not isinstance(
            site.source.parents[node], ast.Call | ast.Subscript | ast.Attribute
        )
        for piece in pieces if node is value or (is_number and is_whole) else ():
            if piece.key != "update" or node is value:
                edit = site.change(node, piece.text, "piece", 4, piece=piece.key)
                yield replace(edit, cost=4 + len(edit.splices[0].text) / 15, is_written=True)


def _whole(site: Site, table: Table, pieces: Sequence[_Piece]) -> Iterator[Edit]:
    """The right update, for when the entry that is written is wrong too."""
    old = next((one.text for one in pieces if one.key == "old"), None)
    for piece in pieces if old and writes_entry(site) else ():
        if piece.key == "change":
            edit = site.change(site.node, f"{old} += {piece.text}", "update", 9)
            yield replace(edit, is_written=True)
    yield from towards_target(site)


def towards_target(site: Site) -> Iterator[Edit]:
    """Whatever the algorithm's target is, an entry moves towards it by alpha times the gap."""
    node, entry = site.node, site.target
    borrowed = names.borrow(site, "alpha") if writes_entry(site) else None
    if not (borrowed and entry and isinstance(node, ast.Assign | ast.AugAssign)):
        return
    of, (alpha, needs) = site.source.of, borrowed
    for target in _targets(site, node.value, {alpha, of(entry)}):
        text = f"{of(entry)} += {alpha} * ({of(target, SUM)} - {of(entry)})"
        edit = site.change(node, text, "towards-target", 3, old=site.quote(entry))
        yield names.together(replace(edit, is_written=True), needs)


def _targets(site: Site, node: ast.expr, others: set[str]) -> Iterator[ast.expr]:
    """The largest parts of an expression that use none of the `others`."""
    if all(
        site.source.of(one) not in others for one in ast.walk(node) if isinstance(one, ast.expr)
    ):
        yield from () if isinstance(node, ast.Constant) else (node,)
    elif isinstance(node, ast.BinOp):
        yield from _targets(site, node.left, others)
        yield from _targets(site, node.right, others)

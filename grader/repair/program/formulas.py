"""Spells the algorithm's own formula, piece by piece, in the student's names."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grader.repair.program import roles
from grader.repair.program.sites import Site
from grader.repair.program.source import (
    SUM,
    SYMBOLS,
    binding,
    bracketed,
    called,
    dotted,
    indices,
    parse,
)
from grader.repair.program.tables import Table

_NOTATION = {
    r"max Q\(s', a'\)": "best(s')",
    r"mean Q\(s', a'\)": "mean(s')",
    r"(\w)'": r"\g<1>2",
}
_ROLES = {"s": roles.STATE, "a": roles.ACTION, "r": roles.REWARD}
_ROLES |= {"s2": roles.NEXT_STATE, "a2": roles.NEXT_ACTION}
_KEYS = {"alpha": "change", "s": "error", "r": "target", "gamma": "discounted"}
"""A piece is named after the first of these symbols that it holds."""


class Piece(NamedTuple):
    text: str
    key: str
    """Under this, `wording` describes it."""


@dataclass(frozen=True)
class Formula:
    text: str
    """In the textbook's notation, as the worked step shows it."""

    @property
    def has_actions(self) -> bool:
        return not self.text.startswith("V(")

    @property
    def needs_next_action(self) -> bool:
        return "a2" in self._symbols and "G" not in self._symbols

    def spelt(self, site: Site, table: Table) -> list[Piece]:
        """The whole first. A return over several steps cannot be spelt from one step's names."""
        found = []
        for node, key in self._pieces() if "G" not in self._symbols else ():
            for masks in (False, True):
                try:
                    found.append(Piece(_Speller(site, table, masks).spell(node), key))
                except _Missing:
                    break
        return list(dict.fromkeys(found))

    @cached_property
    def _tree(self) -> ast.expr | None:
        text = self.text
        for pattern, python in _NOTATION.items():
            text = re.sub(pattern, python, text)
        try:
            return getattr(parse(text).body[0], "value", None)
        except (SyntaxError, IndexError):
            return None

    @cached_property
    def _symbols(self) -> set[str | None]:
        return _symbols(self._tree) if self._tree else set()

    def _pieces(self) -> Iterator[tuple[ast.expr, str]]:
        waiting = [self._tree] if self._tree else []
        for node in waiting:  # The list grows down to the value of the next state.
            used = _symbols(node)
            if used & {"s", "s2"}:
                key = next((_KEYS[one] for one in _KEYS if one in used), "future")
                is_old = isinstance(node, ast.Call) and key == "error"
                yield node, "update" if node is self._tree else "old" if is_old else key
                if isinstance(node, ast.BinOp) and key != "future":
                    waiting += node.left, node.right


def _symbols(node: ast.AST) -> set[str | None]:
    return set(map(dotted, ast.walk(node)))


class _Missing(Exception):
    """The site has no name for something in the formula."""


class _Speller(NamedTuple):
    site: Site
    table: Table
    masks: bool
    """Whether the next state's value is replaced by 0 after a terminal step."""

    def spell(self, node: ast.expr) -> str:
        if isinstance(node, ast.BinOp) and type(node.op) in SYMBOLS:
            if dotted(node.left) == "r" and self.site.scope.follows_termination:
                return self.spell(node.left)
            left = bracketed(self.spell(node.left), binding(node))
            is_loose = isinstance(node.op, ast.Add) and binding(node.right) > SUM
            right = bracketed(self.spell(node.right), binding(node) + (not is_loose))
            return f"{left} {SYMBOLS[type(node.op)]} {right}"
        if isinstance(node, ast.Constant):
            return repr(node.value)
        text = self._entry(node) if isinstance(node, ast.Call) else self._name(dotted(node) or "")
        if not text:
            raise _Missing
        return text

    def _entry(self, call: ast.Call) -> str | None:
        readers: dict[str, Callable[..., str | None]] = {"Q": self.table.at, "V": self.table.at}
        readers |= {"best": self.table.best, "mean": self.table.mean}
        if called(call) not in readers or not 1 <= len(call.args) <= 2:
            return None
        try:
            text = readers[called(call)](self.site, *map(self.spell, call.args))
        except _Missing:  # The state and action may be kept only as one key.
            return self.table.own_entry(self.site) if dotted(call.args[0]) == "s" else None
        if text and self.masks and dotted(call.args[0]) == "s2":
            return f"0 if {self.spell(ast.Name(roles.TERMINATED))} else {text}"
        return text

    def _name(self, symbol: str) -> str | None:
        """A name may lack its role because of another bug, as when the state never advances."""
        site = self.site
        if name := site.named(_ROLES.get(symbol, symbol)):
            return name
        places = indices(self.table.entry) if self.table.site.function is site.function else []
        if symbol in ("s", "a") and len(places) > self.table.has_actions:
            return dotted(places[0 if symbol == "s" else -1])
        if symbol == "a2":
            taken = site.scope.holding(roles.ACTION)
            used = sorted(site.scope.bound, key=lambda name: name not in site.reads)
            local = {name for one in site.survey.inside(site.function) for name in one.writes}
            others = (name for name in used if name in local | site.reads and name not in taken)
            return next((name for name in others if is_action(site, name)), None)
        return None


def is_action(site: Site, name: str) -> bool:
    """Also true of an action that is chosen but never taken, and so has no role."""
    family = site.family(name)
    return family == "action" or (family is None and site.kind_of(name) in ("int", "str"))

"""Compares the student's update with the algorithm's formula, on the values of a real run.

One traced run evaluates each piece of the formula beside every edited form of a statement. A
statement that equals a piece is right. An edit that makes it equal one has evidence for it, and
an edit that changes nothing, or that crashes, need not be tried.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from grader.repair.kinds.rewriting import towards_target
from grader.repair.program import roles
from grader.repair.program.edits import Edit, spliced
from grader.repair.program.formulas import Formula, Piece
from grader.repair.program.roles import Trace
from grader.repair.program.sites import Site
from grader.repair.program.source import called, dotted
from grader.repair.program.suspicion import starts_afresh
from grader.repair.program.tables import Table, writes_entry
from grader.repair.screening import Column, Evaluate, Watch, columns, is_pure, visits

_ERROR = re.compile("err|delta|diff", re.IGNORECASE)
_KEPT = 2
"""So many of the edits that fit are tried for each statement."""
_MAX_SITES, _MAX_WATCHES, _STEPS = 10, 140, 200
_WRITTEN = 1.2
"""What it costs to write a piece anew. The likeliest small edits are tried before that."""


@dataclass
class Evidence:
    right: set[Site] = field(default_factory=set)
    wrong: set[Site] = field(default_factory=set)
    trusted: set[Site] = field(default_factory=set)
    """Those of the student's own functions that the pieces call, and so could not check."""
    edits: list[tuple[Site, Edit]] = field(default_factory=list)


@dataclass(frozen=True)
class _Comparison:
    """One statement, the pieces that can be spelt there, and the edits to evaluate."""

    site: Site
    pieces: Sequence[Piece]
    edits: Sequence[Edit] = ()

    @property
    def watch(self) -> Watch:
        text, start = self.site.source.of(self.site.node), self.site.start
        edited = [spliced(text, edit.splices, start) for edit in self.edits]
        statements = [text, *(f"_ = {piece.text}" for piece in self.pieces), *edited]
        return self.site.source.name, self.site.scope.traced.line, statements

    def misses(self, trace: Trace) -> list[int] | None:
        """The steps at which the statement is not the piece that it is nearest to, if any is."""
        own, *others = columns(trace, self.watch) or [()]
        steps = [visit.steps for visit in visits(trace, self.watch)]
        misses = (
            [step for step, *pair in zip(steps, own, goal, strict=True) if not _is_close(*pair)]
            for _, goal in self._goals(others)
        )
        return None if None in own else min(misses, key=len, default=None)

    def fitting(self, trace: Trace) -> list[Edit]:
        """The edits that make it a piece that it may be meant as."""
        others, keys = columns(trace, self.watch)[1:], _aims(self.site)
        aims = [goal for piece, goal in self._goals(others) if piece.key in keys]
        edited = zip(self.edits, others[len(self.pieces) :], strict=False)
        return [edit for edit, one in edited if any(all(map(_is_close, one, aim)) for aim in aims)]

    def _goals(self, values: Sequence[Column]) -> Iterator[tuple[Piece, Column]]:
        is_write, is_error = _is_write(self.site), any(map(_ERROR.search, self.site.writes))
        for piece, column in zip(self.pieces, values, strict=False):
            is_reward = piece.key == "target" and self.site.scope.follows_termination
            can_be = (len(set(column)) > 1 or is_reward) and not (
                is_error and piece.key == "target"
            )
            if None not in column and (piece.key == "update" if is_write else can_be):
                yield piece, column


def gather(
    sites: Sequence[Site],
    formula: Formula,
    table: Table,
    small: Callable[[Site], Sequence[Edit]],
    evaluate: Evaluate,
) -> Evidence:
    """A bug may show at only a few steps, so all are looked at before some are chosen."""
    spelt = (_Comparison(site, formula.spelt(site, table)) for site in sites if _value(site))
    compared, evidence = [one for one in spelt if one.pieces][:_MAX_SITES], Evidence()
    trace = evaluate([one.watch for one in compared], range(_STEPS)) if compared else Trace()
    misses = {one.site: found for one in compared if (found := one.misses(trace)) is not None}
    agreeing = {site for site, found in misses.items() if not found}
    functions = table.site.survey.functions
    for name in functions.keys() & re.findall(r"(\w+)\(", str([one.pieces for one in compared])):
        evidence.trusted.update(table.site.survey.inside(functions[name]))
    evidence.right = {one for one in agreeing if not _is_write(one) or _writes_its_entry(one)}
    evidence.right -= evidence.trusted
    writes = [one.site for one in compared if _is_write(one.site)]
    if not (writes and evidence.right.issuperset(writes)):
        evidence.wrong = misses.keys() - agreeing
        wrong = [
            _with_edits(one, small(one.site)) for one in compared if one.site in evidence.wrong
        ]
        steps = [step for found in misses.values() for step in found[:: 1 + len(found) // 3]]
        trace = evaluate([one.watch for one in wrong], steps) if wrong else Trace()
        for one in wrong:
            evidence.edits += _costed(one.site, one.fitting(trace)[:_KEPT], evidence)
    return evidence


def _costed(site: Site, edits: Sequence[Edit], evidence: Evidence) -> list[tuple[Site, Edit]]:
    """A statement may be wrong only because one before it is."""
    extra = 0.4 * any(one.writes & site.reads for one, _ in evidence.edits)
    costs = (e.cost - 2.3 if e.is_written else 0.2 * e.cost + 0.3 * e.orphans for e in edits)
    return [
        (site, replace(edit, cost=cost + extra, has_evidence=True))
        for edit, cost in zip(edits, costs, strict=True)
    ]


def _with_edits(one: _Comparison, small: Sequence[Edit]) -> _Comparison:
    """A condition is not removed for its values alone: its flag may be what is wrong."""
    site, value = one.site, _value(one.site)
    assert value
    start, end = site.source.span(site.node)
    first = site.source.span(site.target)[1] if site.target else start
    inside = (e for e in small if first <= e.splices[0].start and e.splices[-1].end <= end)
    kept = [edit for edit in inside if edit.kind != "extra-condition"]
    written = sorted(_replacements(site, value, one.pieces), key=lambda edit: edit.cost)
    return replace(one, edits=[*kept[:_MAX_WATCHES], *written[:_MAX_WATCHES]])


def _aims(site: Site) -> set[str]:
    """The pieces that a statement may be meant as, going by what it is computed from."""
    if _is_write(site):
        return {"update"}
    branches = site.survey.within(site.around[0]) if isinstance(site.around[0], ast.If) else []
    found = [site, *(one for one in branches if one.writes == site.writes)]
    for one in found:  # The list grows by the statements that give it its numbers.
        numbers = {
            name
            for name in one.reads
            if one.kind_of(name) == "float" and one.family(name) != "rate"
        }
        inside = site.survey.inside(site.function)
        found += [
            other
            for other in inside
            if other.writes & numbers and not (other.steps or other in found)
        ]
    held = {role for one in found for role in one.roles_read}
    if "alpha" in held:
        return {"change", "update"}
    if roles.REWARD in held:
        return {"target", "error"}
    if "gamma" in held:
        return {"discounted", "target"}
    is_old = roles.STATE in held and roles.ACTION in held
    return {"future", "old"} if isinstance(site.value, ast.Subscript) or is_old else {"future"}


def _is_close(one: float | None, other: float | None) -> bool:
    return one is not None and other is not None and math.isclose(one, other, abs_tol=1e-9)


def _is_write(site: Site) -> bool:
    return writes_entry(site) or isinstance(site.node, ast.Expr)


def _writes_its_entry(site: Site) -> bool:
    names = (dotted(one) for one in ast.walk(site.target or site.node))
    return any(roles.STATE in site.scope.roles.get(name or "", ()) for name in names)


def _value(site: Site) -> ast.expr | None:
    """The number that a statement computes, once a step. `set_value(s, a, number)` counts."""
    value, survey = site.value, site.survey
    if isinstance(site.node, ast.Expr):
        given = getattr(value, "args", [])
        is_setter = called(site.node.value).startswith("set") or isinstance(
            [None, *given][-1], ast.BinOp
        )
        value = given[-1] if len(given) > 1 and is_setter else None
    elif site.target and not isinstance(site.target, ast.Subscript):
        is_position = called(value or site.node) == "argmax"
        is_index = any(
            one.is_index(node) or (is_position and type(one.source.parents[node]) is ast.Compare)
            for one in survey.inside(site.function)
            for node in one.variables
            if dotted(node) in site.writes
        )
        adders = (one for one in survey.inside(site.function) if type(one.node) is ast.AugAssign)
        is_start = starts_afresh(site) and any(one.writes == site.writes for one in adders)
        is_number = site.kind(site.target) in ("float", "int") and not (is_index or is_start)
        value = (
            value if is_number and {*map(site.family, site.writes)} <= {None, "reward"} else None
        )
    is_once = 1 < site.scope.traced.count <= 2 * len(survey.trace.steps)
    is_other = (
        isinstance(value, ast.Tuple | ast.List | ast.Dict)
        or site.family(dotted(value or site.node)) == "action"
    )
    return (
        value
        if is_once and not is_other and (isinstance(site.node, ast.Expr) or is_pure(site))
        else None
    )


def _replacements(site: Site, value: ast.expr, pieces: Sequence[Piece]) -> Iterator[Edit]:
    """A piece takes the place of part of the statement. A longer one costs more."""
    cost = _WRITTEN + 2.3
    for node in ast.walk(value):
        is_number = isinstance(
            node, ast.BinOp | ast.Call | ast.Subscript | ast.IfExp | ast.Constant
        )
        is_number |= site.kind(node) == "float" and site.family(dotted(node)) != "rate"
        is_inner = isinstance(
            site.source.parents[node], ast.Call | ast.Subscript | ast.Attribute | ast.Tuple
        )
        for piece in pieces if node is value or (is_number and not is_inner) else ():
            if piece.key != "update" or node is value:
                edit = site.change(
                    node, piece.text, "piece", cost + len(piece.text) / 500, piece=piece.key
                )
                yield replace(edit, is_written=True)
    old = next((one.text for one in pieces if one.key == "old"), None)
    for piece in pieces if old and old[-1] == "]" and writes_entry(site) else ():
        if piece.key == "change":
            edit = site.change(site.node, f"{old} += {piece.text}", "update", cost + 0.8)
            yield replace(edit, is_written=True)
    yield from (replace(edit, cost=cost - 0.5) for edit in towards_target(site))

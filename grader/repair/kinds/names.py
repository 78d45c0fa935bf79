"""Small edits that put another of the student's names in place of a name or a number."""

import ast
import builtins
import difflib
import math
from collections.abc import Iterator

from grader.repair.program import borrowing, roles
from grader.repair.program.edits import Edit
from grader.repair.program.sites import LOOPS, Site
from grader.repair.program.source import SUM, base_of, binding, called, dotted, variables, word
from grader.repair.program.suspicion import learns, steers
from grader.repair.program.vocabulary import distinct, meaning, usable, wanted, wanted_rate
from grader.sandbox.hurdles import Aspect

_NUMBERS = {"int", "float"}
_OPAQUE = {"module", "function", "object", "NoneType", ""}
_IMPORTS = {
    "np": "import numpy as np",
    "defaultdict": "from collections import defaultdict",
    "deque": "from collections import deque",
    **{name: f"import {name}" for name in ("numpy", "random", "math", "itertools", "copy", "sys")},
}


def edits(site: Site) -> Iterator[Edit]:
    for node in site.variables:
        name = dotted(node) or ""
        if isinstance(node.ctx, ast.Store):
            yield from _other_targets(site, node, name)
        if name in site.scope.kinds or (isinstance(node.ctx, ast.Store) and site.kind(node)):
            yield from _other_variables(site, node, name)
        elif isinstance(node.ctx, ast.Load) and not hasattr(builtins, name):
            yield from _for_unknown(site, node, name)
        yield from _kept_in_a_table(site, node, name)
        yield from _rates_from_outside(site, node, name)
    for node in site.nodes:
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            yield from _unused_counter(site, node)
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield from _for_number(site, node)
        elif isinstance(node, ast.Subscript | ast.Call):
            yield from _for_expression(site, node)
            yield from _other_keys(site, node)


def _other_variables(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    values, same = site.scope.values, [one for one in site.variables if dotted(one) == name]
    is_stored, seen = isinstance(getattr(node, "ctx", None), ast.Store), [values.get(name)]
    inside = site.survey.inside(site.function)
    ended = (one for one in inside if isinstance(one.node, LOOPS) and one.node not in site.loops)
    left_over = {name for one in ended for name in site.survey.written_in(one.node)}
    for other in sorted(
        usable(site, node), key=lambda one: (one not in site.reads, one in left_over, len(one))
    ):
        cost = None if other == name else _likeness(site, name, other)
        is_alias = len(values.get(other, ())) > 3 and values[other] in seen
        is_alias &= site.family(other) in ("rate", "size", "state", "action")
        if cost is None or (is_alias and not is_stored) or _would_copy_itself(site, node, other):
            continue
        seen.append(values.get(other))
        cost += min(_against_its_role(site, node), 0.0 if site.is_idle(other) else math.inf)
        cost += site.survey.is_left_over(site, other)
        edit = _using(site, node, other, cost + is_stored * (0.8 + site.is_idle(other)))
        yield edit
        if len(same) > 1 and node is same[0]:
            splices = [site.replacing(one, other) for one in same]
            yield site.edit(splices, "name", cost + 0.3, **edit.facts)


def _rates_from_outside(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    """One rate stands for another, which the function does not name at all."""
    is_rate = site.family(name) == "rate" and isinstance(getattr(node, "ctx", None), ast.Load)
    is_astray = is_rate and not any(map(site.survey.is_wanted, site.scope.roles.get(name, ())))
    for role, other, needs in borrowing.rates(site) if is_astray else ():
        if not site.named(role):
            facts = meaning(site, name) | wanted_rate(site, role) | {"use": _use(site, node)}
            yield borrowing.together(site.change(node, other, "name", 1.2, **facts), needs)


def _would_copy_itself(site: Site, node: ast.expr, other: str) -> bool:
    sides = [one for one in (site.target, site.value) if one]
    parent = site.source.parents[node]
    if isinstance(parent, ast.BinOp | ast.Compare | ast.BoolOp):
        sides = [one for one in ast.iter_child_nodes(parent) if isinstance(one, ast.expr)]
    return node in sides and other in map(dotted, sides)


def _against_its_role(site: Site, node: ast.expr) -> float:
    """A name that is where the algorithm needs its role is seldom the wrong one."""
    held = site.scope.roles.get(dotted(node) or "", ())
    is_noted = "append" in site.calls and not site.roles_read & {roles.STATE}
    if is_noted and roles.NEXT_STATE in held and roles.ACTION in site.roles_read:
        return -0.7
    is_written = site.target is not None and site.target in site.source.ancestors(node)
    if site.survey.aspect is Aspect.UPDATE and is_written and roles.STATE not in held:
        return -0.7 * (roles.NEXT_STATE in held)
    if site.survey.aspect is Aspect.UPDATE and is_written:
        return 1.3
    if site.survey.aspect is not Aspect.UPDATE or not (learns(site) or "argmax" in site.calls):
        return 1.5 * ("epsilon" in held and site.survey.aspect is Aspect.UPDATE)
    entries = (one for one in site.source.ancestors(node) if isinstance(one, ast.Subscript))
    target = site.source.of(site.target) if site.target else ""
    if target in map(site.source.of, entries):
        return 1.3 * bool({roles.STATE, roles.ACTION}.intersection(held))
    return 1.3 * bool({roles.NEXT_STATE, roles.TERMINATED}.intersection(held))


def _likeness(site: Site, name: str, other: str) -> float | None:
    """What it costs to take one name for the other; None if nobody would."""
    kind, other_kind = site.kind_of(name), site.kind_of(other)
    family, other_family = site.family(name), site.family(other)
    if family and other_family:
        return _within_family(site, name, other) if family == other_family else None
    if family is None and other_family == "episode" and site.survey.schedules:
        return 0.7 if kind == "int" and site.survey.aspect is Aspect.CHOICE else 3.3
    if (
        dotted(site.value or site.node) == name
        and site.is_idle(other)
        and kind[:4] == other_kind[:4]
    ):
        return 1.6
    if _OPAQUE & {kind, other_kind} or "size" in (family, other_family):
        return 2.6 if kind == other_kind == "int" and family == "size" else None
    if "rate" in (family, other_family):
        return 2.8 if kind == other_kind else None
    is_idle, is_alike = site.is_idle(other), site.survey.flow.are_alike(site.function, name, other)
    is_alike |= (
        dotted(getattr(site.loop, "target", site.node)) == other and kind == "int" and not family
    )
    if kind == other_kind:
        is_whole = kind in ("int", "str", "tuple")
        if not is_whole and kind != "float":
            return 2.6 if kind.startswith("list") and not (is_alike or is_idle) else 1.4
        return (
            1.5 if is_idle or (is_alike and is_whole) else 3.3 if is_whole else 1.9 - is_alike / 3
        )
    is_related = {kind, other_kind} <= _NUMBERS or kind.split()[0] == other_kind.split()[0]
    if (is_idle and kind != "int") or (is_related and not {kind, other_kind} <= _NUMBERS):
        return 2.2 if is_related else 3.2
    return 3.4 if is_related or (site.survey.has_crashed and kind not in _NUMBERS) else None


def _within_family(site: Site, name: str, other: str) -> float:
    held, others = (site.scope.roles.get(one, ()) for one in (name, other))
    if site.family(name) == "rate":
        if other in site.writes and set(held) & set(others) & site.survey.schedules.keys():
            return 0.8
        is_wanted, was_wanted = (any(map(site.survey.is_wanted, one)) for one in (others, held))
        return (3.4 if not is_wanted else 2.2 if was_wanted else 1.2) - 0.6 * site.is_idle(other)
    if site.family(name) == "state" and site.survey.aspect is Aspect.CHOICE:
        return 0.5 if roles.CURRENT in others and roles.CURRENT not in held else 2.6
    if roles.DONE in held and roles.TERMINATED in others and not steers(site):
        return 0.6 if site.survey.aspect is Aspect.UPDATE else 1.3
    if site.family(name) == "size":
        is_twice = sum(dotted(one) == name for one in site.variables) > 1
        return 0.6 if is_twice and site.survey.has_crashed else 1.5 + 0.5 * (not site.loop)
    return 1.3 if site.family(name) in ("state", "action", "flag") else 1.6


def _using(site: Site, node: ast.AST, other: str, cost: float) -> Edit:
    facts = meaning(site, dotted(node) or "") | wanted(site, other)
    return site.change(node, other, "name", cost, use=_use(site, node), **facts)


def _use(site: Site, node: ast.AST) -> str:
    """Tells the factor of the next state's value from any other use."""
    parent = site.source.parents[node]
    if not (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult)):
        return ""
    names = map(dotted, variables(parent.right if node is parent.left else parent.left))
    held = {role for name in names for role in site.scope.roles.get(name or "", ())}
    is_rate = site.family(dotted(node)) == "rate" or isinstance(node, ast.Constant)
    return "discount" if is_rate and roles.NEXT_STATE in held and roles.REWARD not in held else ""


def _for_number(site: Site, node: ast.Constant) -> Iterator[Edit]:
    is_fraction = isinstance(node.value, float) and 0 < node.value < 1
    is_whole = isinstance(node.value, int) and node.value > 1
    is_plain = site.source.parents[node] is site.node
    is_term = binding(site.source.parents[node]) == SUM  # As in `1 - done`, which is no rate.
    for role, name, needs in borrowing.rates(site) if not site.is_index(node) else ():
        if not _would_copy_itself(site, node, name) and (
            is_fraction or (node.value in (0, 1) and site.is_idle(name) and not is_term)
        ):
            is_chance = site.draws and site.survey.aspect is Aspect.UPDATE
            cost = 1.2 if is_fraction and not is_chance else 2.6
            facts = wanted_rate(site, role) | {"use": _use(site, node)}
            yield borrowing.together(site.change(node, name, "name", cost, **facts), needs)
    for other in [*distinct(site, "size"), *distinct(site, "count")] if is_whole else ():
        yield _using(site, node, other, 1.8)
    for other in usable(site, node):
        family, kind = site.family(other), site.kind_of(other)
        if family in (None, "reward") and kind == "float" and not site.is_index(node):
            yield _using(site, node, other, 1.7 if site.is_idle(other) else 3.2 - 0.9 * is_plain)
        elif kind == "int" and site.is_index(node) and family in (None, "action", "count"):
            yield _using(site, node, other, 1.7 if site.is_idle(other) else 2.7)


def _for_expression(site: Site, node: ast.expr) -> Iterator[Edit]:
    """A value is worked out wrongly, though a variable holds the right one."""
    parent = site.source.parents[node]
    is_operand = isinstance(parent, ast.BinOp) or getattr(parent, "slice", None) is node
    is_operand |= called(parent) in site.survey.functions
    is_operand |= isinstance(parent, ast.Tuple) and site.is_index(node)
    if not (is_operand or node is site.value) or site.steps:
        return
    adders = (one for one in site.survey.inside(site.function) if type(one.node) is ast.AugAssign)
    is_start = (
        node is site.value and isinstance(node, ast.Subscript) and dotted(site.target or node)
    )
    if is_start and any(site.writes & one.writes for one in adders):
        yield site.change(node, "0", "start-of-a-sum", 1.3)
    for other in usable(site, node):
        is_missing = site.family(other) == "reward" and roles.REWARD not in site.roles_read
        is_number = site.kind_of(other) in _NUMBERS and site.family(other) != "rate"
        is_number &= site.kind_of(other) == "int" or not site.is_index(node)
        is_number |= site.family(other) == "action"
        if (is_number and site.is_idle(other)) or (is_missing and isinstance(parent, ast.BinOp)):
            yield _using(site, node, other, 2.2)


def _kept_in_a_table(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    """A table is filled and never read, though it holds what this entry's update needs."""
    if site.family(name) in ("reward", "state") and site.target and not site.is_index(node):
        place = site.source.of(site.target).removeprefix(site.source.of(base_of(site.target)))
        for table in filter(site.is_idle, site.scope.bound) if place else ():
            if site.kind_of(table).startswith(("array", "dict", "list")):
                yield site.change(node, table + place, "name", 1.2, new=table)


def _unused_counter(site: Site, node: ast.ListComp | ast.GeneratorExp) -> Iterator[Edit]:
    """A comprehension computes the same thing for each of its items."""
    own, counter = list(variables(node.elt)), dotted(node.generators[0].target) or "_"
    for one in own if counter not in ("_", *map(dotted, own)) else ():
        if site.kind(one) in ("int", "str") and site.family(dotted(one)) not in ("size", "count"):
            yield _using(site, one, counter, 0.5)


def _other_keys(site: Site, node: ast.expr) -> Iterator[Edit]:
    """Another entry of a dict of settings."""
    for key in (one for one in ast.iter_child_nodes(node) if isinstance(one, ast.Constant)):
        owner = getattr(getattr(node, "func", node), "value", node)
        for other in site.kind(owner).partition(": ")[2].split() if type(key.value) is str else ():
            text = site.source.of(key).replace(str(key.value), other)
            is_rate = roles.suggested_by(other) in ("alpha", "gamma", "epsilon", "lam")
            is_unused = is_rate and text not in site.source.text
            if other != key.value and other.isidentifier():
                yield site.change(key, text, "wrong-key", 0.4 if is_unused else 3.0)


def _for_unknown(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    """A name that the trace did not see is a library's, or else the cause of a crash."""
    root, error = name.partition(".")[0], site.survey.error
    if f"'{root}'" in error and root in _IMPORTS:
        yield site.edit([borrowing.importing(site, _IMPORTS[root])], "not-imported", 0.1, old=root)
    elif f"'{root}'" in error or f"'{word(name)}'" in error:
        for other in usable(site, node):
            ratio = difflib.SequenceMatcher(None, word(name).lower(), word(other).lower()).ratio()
            cost = 2.6 - 2.4 * ratio - 0.6 * bool(site.family(other))
            cost = 0.0 if roles.suggested_by(name) in site.scope.roles.get(other, ()) else cost
            yield from _misspelt_where_set(site, name, other, cost) if ratio > 0.7 else ()
            if site.kind_of(other) not in _OPAQUE or ratio > 0.7:
                yield site.change(node, other, "unknown-name", cost, **wanted(site, other))
        for role, other, needs in borrowing.rates(site):
            if needs and (other == name or role[:3] == name[:3]):
                yield borrowing.together(site.change(node, other, "unknown-name", 0.6), needs)
        if root != name and f"self.{root}" in site.scope.kinds:
            yield site.change(node, f"self.{name}", "unknown-name", 0.2)


def _misspelt_where_set(site: Site, name: str, other: str, cost: float) -> Iterator[Edit]:
    """If nothing reads the name that exists, and the missing one is usual, the former is wrong."""
    is_usual = roles.suggested_by(name) in site.scope.roles.get(other, ()) and site.is_idle(other)
    setters = [one for one in site.survey.sites if site.key(other) in map(one.key, one.writes)]
    if is_usual and roles.suggested_by(other) != roles.suggested_by(name) and len(setters) == 1:
        for node in (one for one in setters[0].variables if dotted(one) == other):
            yield setters[0].change(node, name, "wrong-target", cost - 0.1)


def _other_targets(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    """A new local variable is often meant to be an attribute, or a name with another spelling."""
    if not site.steps and (site.is_idle(name) or f"self.{name}" in site.scope.kinds):
        near = difflib.get_close_matches(name, site.scope.kinds, 3, 0.7)
        role = roles.suggested_by(name)
        near += site.scope.holding(role) if role in site.survey.schedules else ()
        for other in dict.fromkeys([f"self.{name}", *near]):
            if other in site.scope.kinds and other != name:
                is_meant = name.endswith(f"_{other}") and site.family(other) != "rate"
                cost = 0.3 + 1.3 * (is_meant or not site.is_idle(name))
                yield site.change(node, other, "wrong-target", cost)

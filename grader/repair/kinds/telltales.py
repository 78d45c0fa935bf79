"""Edits for shapes of code that are nearly always a slip, wherever they stand.

They are tried first, and are kept even if another bug hides their effect. One that turns out not
to be needed is taken back like any other.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.kinds.containers import CONTAINERS, own_copy
from grader.repair.kinds.rewriting import towards_target
from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.edits import Edit
from grader.repair.program.flow import names_in, parameters, returns_a_value
from grader.repair.program.layout import added, after, lifted
from grader.repair.program.sites import Site
from grader.repair.program.source import (
    PRODUCT,
    SUM,
    base_of,
    binding,
    called,
    dotted,
    indices,
    word,
)
from grader.repair.program.suspicion import learns, stores

_COST = 0.3
_SEEDS = ("seed", "default_rng", "RandomState", "Random")
_ROWS = (ast.List, ast.ListComp, ast.Dict, ast.DictComp)


def edits(site: Site) -> Iterator[Edit]:
    yield from (replace(edit, has_evidence=True) for edit in _without_effect(site))
    if site.survey.has_crashed:  # The others change only values, so the crash comes first.
        return
    found = [*_compared_with_itself(site), *_kept_in_a_local(site), *_rate_astray(site)]
    found += (*_actions_of_another_state(site), *_rebound(site))
    found += (*_without_alpha(site), *_moved_on_too_early(site))
    for node in site.nodes:
        if isinstance(node, ast.BinOp):
            found += (*_shared_rows(site, node), *_rates_added(site, node))
            found += (*_late_power(site, node), *_other_table(site, node))
            found += (*_successor_ignored(site, node), *_position_as_value(site, node))
        elif isinstance(node, ast.IfExp):
            found += _reward_under_condition(site, node)
        elif isinstance(node, ast.Call):
            found += (*_floor_as_ceiling(site, node), *_reseeded(site, node))
    yield from (replace(edit, has_evidence=True) for edit in found)


def _held(site: Site, node: ast.AST) -> set[str]:
    return {role for name in names_in(node) for role in site.scope.roles.get(name, ())}


def _shared_rows(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """`[row] * n` holds one row n times."""
    for listed, count in ((node.left, node.right), (node.right, node.left)):
        rows = listed.elts if isinstance(listed, ast.List) and type(node.op) is ast.Mult else []
        for row in rows[:1]:
            is_made = any(
                isinstance(one, _ROWS) or called(one) in ("zeros", "dict", "list", "defaultdict")
                for one in ast.walk(row)
            )
            if is_made or site.kind(row).startswith(CONTAINERS):
                text = f"[{own_copy(site, row)} for _ in range({site.source.of(count)})]"
                yield site.change(node, text, "shared-rows", _COST)


def _compared_with_itself(site: Site) -> Iterator[Edit]:
    """After `old = new`, entries of one are changed, and then the two are compared."""
    both = {dotted(one or site.node) or "" for one in (site.target, site.value)}
    if not (site.value and site.kind(site.value).startswith(CONTAINERS)) or "" in both:
        return
    later = [one for one in site.survey.within(site.around[0]) if one.start > site.start]
    changes = [one for one in later if one.writes & both]
    if changes and stores(changes[0]) and any(both <= one.reads for one in later):
        yield site.change(site.value, own_copy(site, site.value), "no-copy", _COST)


def _kept_in_a_local(site: Site) -> Iterator[Edit]:
    """`epsilon = self.epsilon * decay` leaves the attribute as it was."""
    local, survey = dotted(site.target or site.node), site.survey
    is_changed = any(isinstance(one, ast.BinOp) for one in site.nodes)
    if not (local and is_changed and "." not in local and site.source.stands_alone(site.node)):
        return
    for name in sorted(one for one in site.reads if one.startswith("self.")):
        writers = (one for one in survey.sites if site.key(name) in map(one.key, one.writes))
        is_fixed = all(one.scope.traced.count == 1 for one in writers)
        is_namesake = word(name).strip("_") == local.strip("_").removeprefix("new_")
        if is_fixed and is_namesake and site.kind_of(name) in ("int", "float"):
            yield added(site, f"{name} = {local}", "kept-in-a-local", _COST, old=name, new=local)


def _rebound(site: Site) -> Iterator[Edit]:
    """`q = q + change` makes a new array, which the function's caller never sees."""
    name, value, function = dotted(site.target or site.node), site.value, site.function
    if not (function and name in parameters(function) and isinstance(value, ast.BinOp)):
        return
    is_own = type(site.node) is ast.Assign and dotted(value.left) == name
    is_lost = site.kind(value.left).startswith("array") and not returns_a_value(function)
    if is_own and is_lost and isinstance(value.op, ast.Add):
        text = f"{name} += {site.source.of(value.right)}"
        yield site.change(site.node, text, "rebinds", _COST, old=str(name))


def _rate_astray(site: Site) -> Iterator[Edit]:
    """A variable is named like a rate, and holds another number than the task gave."""
    survey, target = site.survey, dotted(site.target or site.node) or ""
    for role, name, needs in borrowing.rates(site):
        readers = (one for one in survey.sites if site.key(target) in map(one.key, one.reads))
        spelt = ((one, own) for one in readers for own in one.scope.holding(role))
        is_set = any(one.is_astray(own) and word(own) == word(target) for one, own in spelt)
        nodes = [site.value] if is_set and site.value and name != target else []
        astray = filter(site.is_astray, set(site.scope.holding(role)) - site.writes)
        is_used = learns(site) or isinstance(site.node, ast.If) or site.draws
        nodes += (
            one for own in sorted(astray) * is_used for one in site.variables if dotted(one) == own
        )
        for node in nodes:
            cost = _COST + (0.0 if is_set else 0.2)
            edit = site.change(
                node, name, "not-as-given", cost, **vocabulary.wanted_rate(site, role)
            )
            yield borrowing.together(edit, needs)


def _without_alpha(site: Site) -> Iterator[Edit]:
    """An entry is overwritten with the bare reward, as if the episode's end needed no averaging."""
    is_bare = roles.REWARD in site.scope.roles.get(dotted(site.value or site.node) or "", ())
    if is_bare and type(site.node) is ast.Assign and site.scope.follows_termination:
        yield from (replace(edit, cost=_COST) for edit in towards_target(site))


def _moved_on_too_early(site: Site) -> Iterator[Edit]:
    """The state's name is given the next state, and then the step is stored under that name."""
    own = {one for one in site.writes if roles.STATE in site.scope.roles.get(one, ())}
    block = site.source.block(site.node)
    later = (site.survey.at.get(one) for one in block[block.index(site.node) + 1 :])
    storing = [
        one for one in later if one and stores(one) and one.target and own & names_in(one.target)
    ]
    if storing and not site.steps and all(map(site.source.stands_alone, block)):
        removal, text = lifted(site.source, site.node)
        edit = site.edit([removal, after(site.source, storing[-1].node, text)], "too-early", _COST)
        yield replace(edit, blamed=(site.start, storing[0].start), has_evidence=True)


def _actions_of_another_state(site: Site) -> Iterator[Edit]:
    """A loop goes through the actions of one state, and looks them up in another."""
    loops = [(one, one.generators[0]) for one in site.nodes if hasattr(one, "generators")]
    for whole, loop in loops + [(site.node, site.node)] * isinstance(site.node, ast.For):
        given = getattr(loop.iter, "args", []) if called(loop.iter) != "range" else []
        pairs = (getattr(one, "args", None) or indices(one) for one in ast.walk(whole))
        for pair in (one for one in pairs if isinstance(one, list) and len(one) == 2):
            is_looked_up = len(given) == 1 and dotted(pair[1]) == dotted(loop.target)
            state = (
                dotted(pair[0])
                if is_looked_up and site.kind(pair[0]) == site.kind(given[0])
                else None
            )
            if state and site.kind_of(state) and state != dotted(given[0]):
                yield site.change(given[0], state, "name", _COST, new=state)


def _position_as_value(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """Gamma multiplies a value, and never the position of one."""
    for rate, call in ((node.left, node.right), (node.right, node.left)):
        if called(call) == "argmax" and "gamma" in site.scope.roles.get(dotted(rate) or "", ()):
            assert isinstance(call, ast.Call)
            text = site.source.of(call.func).removesuffix("argmax") + "max"
            yield site.change(call.func, text, "function", _COST, old="argmax", meant="max")


def _reseeded(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A generator that is seeded again and again gives the same numbers each time."""
    given = [*call.args, *(one.value for one in call.keywords)]
    is_fixed = given and not any(site.family(one) == "episode" for one in names_in(given[0]))
    if called(call) in _SEEDS and is_fixed and site.scope.traced.count > 2:
        yield site.change(call, f"{site.source.of(call.func)}()", "reseeded", _COST)


def _without_effect(site: Site) -> Iterator[Edit]:
    """A statement that only compares or calculates was meant to assign."""
    node, value, of = site.node, site.value, site.source.of
    if not isinstance(node, ast.Expr) or site.function is None:
        return
    if isinstance(value, ast.Compare):
        yield site.change(node, f"{of(value.left)} = {of(value.comparators[0])}", "compares", 0.1)
    elif value and word(dotted(value) or "") in site.survey.functions:
        yield site.change(value, f"{of(value)}()", "not-called", 0.1)
    elif isinstance(value, ast.BinOp):
        yield site.change(node, f"{of(value.left)} = {of(value)}", "result-lost", 0.1)


def _rates_added(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """Gamma and lambda are only ever factors."""
    sides = (site.scope.roles.get(dotted(one) or "", ()) for one in (node.left, node.right))
    if isinstance(node.op, ast.Add) and all({"gamma", "lam"}.intersection(one) for one in sides):
        text = f"{site.source.of(node.left)} * {site.source.of(node.right)}"
        yield site.change(node, text, "operator", _COST, symbol="+", meant="*")


def _late_power(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """The first reward of a return is not discounted, at whichever step the return begins."""
    if not isinstance(node.op, ast.Pow) or "gamma" not in _held(site, node.left):
        return
    for loop in (*site.nodes, *site.loops):
        if isinstance(loop, ast.For | ast.comprehension) and called(loop.iter) == "range":
            first, *others = getattr(loop.iter, "args", None) or [loop.iter]
            counter = dotted(loop.target)
            if counter and counter == dotted(node.right) and len(others) == 1 and names_in(first):
                text = f"{counter} - {site.source.of(first, PRODUCT)}"
                yield site.change(node.right, text, "power", _COST, old=site.quote(node))


def _other_table(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """An update subtracts the old value of the entry that it changes, and of no other table's."""
    of, target, old = site.source.of, site.target, node.right
    if not (target and indices(target) and isinstance(node.op, ast.Sub) and learns(site)):
        return
    own, other = base_of(target), base_of(old)
    is_same_place = list(map(of, indices(old))) == list(map(of, indices(target)))
    is_copy = site.survey.is_planner or site.kind(own) != site.kind(other)
    if is_same_place and of(own) != of(other) and not is_copy:
        yield site.change(other, of(own), "other-table", _COST, new=site.quote(own))


def _successor_ignored(site: Site, node: ast.BinOp) -> Iterator[Edit]:
    """In a sum over where an action may lead, gamma multiplies a value that is always the same."""
    if not (site.survey.is_planner and isinstance(node.op, ast.Mult)):
        return
    loops = (one for one in (*site.nodes, site.loop) if type(one) in (ast.For, ast.comprehension))
    unpacked = [getattr(getattr(one, "target", None), "elts", []) for one in loops]
    outcome = [dotted(one) or "_" for one in next(filter(None, unpacked), [])]
    if not outcome and type(site.node) is ast.AugAssign and isinstance(site.loop, ast.For):
        outcome = sorted(site.survey.written_in(site.loop) - site.writes)
    for rate, entry in ((node.left, node.right), (node.right, node.left)):
        is_values = site.kind(base_of(entry)).count(" ") < 2 or "of float" in site.kind(
            base_of(entry)
        )
        is_discount = "gamma" in _held(site, rate) and is_values
        for index in indices(entry)[:1] if is_discount else ():
            if dotted(index) and dotted(index) not in outcome:
                for name in outcome:
                    if name != "_" and site.kind_of(name) not in ("float", "bool"):
                        yield site.change(index, name, "name", _COST, wanted_role=roles.NEXT_STATE)


def _reward_under_condition(site: Site, node: ast.IfExp) -> Iterator[Edit]:
    """`r + future if going_on else 0` drops the reward with the future, for want of brackets."""
    of = site.source.of
    for whole, other in ((node.body, node.orelse), (node.orelse, node.body)):
        if not (isinstance(whole, ast.BinOp) and isinstance(whole.op, ast.Add)):
            continue
        if site.family(dotted(whole.left)) == "reward" and roles.REWARD not in _held(site, other):
            body, orelse = (
                whole.right if one is whole else one for one in (node.body, node.orelse)
            )
            text = f"{of(whole.left, SUM)} + ({of(body, SUM)} if {of(node.test)} else {of(orelse)})"
            facts = vocabulary.wanted(site, of(whole.left))
            yield site.change(node, text, "under-condition", _COST, **facts)


def _floor_as_ceiling(site: Site, call: ast.Call) -> Iterator[Edit]:
    """`min(floor, rate - step)` does not keep a falling rate above its floor."""
    plain = [one for one in call.args if dotted(one) or isinstance(one, ast.Constant)]
    falling = [one for one in call.args if isinstance(one, ast.BinOp) and one not in plain]
    if called(call) not in ("min", "minimum") or not len(plain) == len(falling) == 1:
        return
    is_fraction = site.kind(plain[0]) == "float" or 0 < _number(plain[0]) < 1
    is_falling = binding(falling[0]) >= PRODUCT or isinstance(falling[0].op, ast.Sub)
    if is_fraction and is_falling and "epsilon" in site.survey.parameters and not learns(site):
        meant = called(call).replace("min", "max")
        text = site.source.of(call.func).removesuffix(called(call)) + meant
        yield site.change(call.func, text, "function", _COST, old=called(call), meant=meant)


def _number(node: ast.expr) -> float:
    return node.value if isinstance(node, ast.Constant) and type(node.value) is float else 0.0

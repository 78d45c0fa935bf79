"""Small edits to what is looked up: for which state, and under which key."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.kinds.indexing import REDUCES
from grader.repair.program import borrowing, roles
from grader.repair.program.edits import Edit, Splice, spliced
from grader.repair.program.flow import names_in
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import base_of, called, dotted, indices, variables
from grader.repair.program.tables import actions_of
from grader.sandbox.hurdles import Aspect


def edits(site: Site) -> Iterator[Edit]:
    if site.survey.aspect is Aspect.UPDATE and not site.survey.is_planner:
        yield from _of_the_old_state(site)
        yield from _key_without_action(site)
        yield from _other_key(site)
        yield from _one_action_of_all(site)
        yield from _found_by_state_alone(site)
        yield from _not_drawn(site)
    if site.survey.aspect is not Aspect.CHOICE and not site.survey.is_planner:
        yield from _step_for_its_state(site)


def _of_the_old_state(site: Site) -> Iterator[Edit]:
    """What was worked out for the state before the step is used again for the next state."""
    following = site.named(roles.NEXT_STATE)
    old = set(site.scope.holding(roles.STATE)) - {following}
    for maker in site.survey.inside(site.function) if following else ():
        name, value = dotted(maker.target or maker.node), maker.value
        if name not in site.reads or not value or maker.start >= site.start:
            continue
        states = [one for one in variables(value) if dotted(one) in old]
        if states and not (site.family(name) or is_random(value)):
            splices = sorted(Splice(*site.source.span(one), str(following)) for one in states)
            text = spliced(site.source.of(value), splices, site.source.span(value)[0])
            for node in site.variables:
                if dotted(node) == name and isinstance(node.ctx, ast.Load):
                    cost = 1.0 if following in site.reads or site.calls & REDUCES else 2.2
                    yield site.change(node, text, "of-the-old-state", cost)


def _one_action_of_all(site: Site) -> Iterator[Edit]:
    """The student's own function is asked for one action's value, where the largest is needed."""
    of, survey = site.source.of, site.survey
    calls = (one for one in site.nodes if isinstance(one, ast.Call) and len(one.args) == 2)
    for call in calls if "max Q" in survey.formula and "max" not in site.calls else ():
        is_ahead = dotted(call.args[0]) in site.scope.holding(roles.NEXT_STATE)
        is_getter = is_ahead and called(call) in survey.functions
        if is_getter and (actions := actions_of(site, of(call.args[0]))):
            text = f"max({of(call.func)}({of(call.args[0])}, choice) for choice in {actions})"
            yield replace(site.change(call, text, "single-entry", 1.2), is_written=True)


def _step_for_its_state(site: Site) -> Iterator[Edit]:
    """`Q[t]` looks up the number of a step, where `Q[states[t]]` looks up its state."""
    inside, flow = site.survey.inside(site.function), site.survey.flow
    steps = {
        (str(dotted(node.value)), name)
        for one in inside
        for node in one.nodes
        if isinstance(node, ast.Subscript)
        if one.kind(node.value) in ("list of int", "list of tuple")
        for name in names_in(node.slice)
    }
    for index in (one for node in site.nodes for one in indices(node)):
        name = dotted(index)
        owners = (one for one in site.source.ancestors(index) if isinstance(one, ast.Subscript))
        if name and site.kind(index) == "int" and site.family(name) in (None, "count"):
            is_of_a_table = not site.kind(base_of(next(owners))).startswith("list of int")
            alike = {one for one, step in steps if flow.are_alike(site.function, step, name)}
            for listed in sorted(alike) if is_of_a_table else ():
                yield site.change(index, f"{listed}[{name}]", "number-of-a-step", 1.6)


def _key_without_action(site: Site) -> Iterator[Edit]:
    """Something is counted for each state, and not for each state and action."""
    target, inside = site.target, site.survey.inside(site.function)
    if target is None or site.value is None:
        return
    entries = [indices(one.target) for one in inside if one.target]
    pairs = {dotted(one[0]): dotted(one[1]) for one in entries if len(one) == 2}
    actions = site.names_of("action")
    keys = [(one, *found) for one in inside for found in _keys(one)]
    if (state := dotted(site.value)) and (site.family(state) == "state" or state in pairs):
        sought = (one.left for each in inside for one in each.nodes if isinstance(one, ast.Compare))
        is_key = dotted(target) in map(dotted, (*(key for _, _, key in keys), *sought))
        for action in (
            actions or filter(None, [pairs.get(state)]) if is_key and dotted(target) else ()
        ):
            text = f"({site.source.of(site.value)}, {action})"
            yield site.change(site.value, text, "key-without-action", 0.8)
    table = dotted(base_of(target))
    own = [(one, key) for one, name, key in keys if name == table]
    if indices(target) and own and all(one.family(dotted(key)) == "state" for one, key in own):
        for action in actions:
            splices = (one.replacing(key, f"({dotted(key)}, {action})") for one, key in own)
            yield site.edit(splices, "key-without-action", 0.7, old=site.quote(own[0][1]))


def _other_key(site: Site) -> Iterator[Edit]:
    """An entry's old value is read under only a part of the key under which it is stored."""
    target = site.target or site.node
    stored = list(map(site.source.of, indices(target)))
    for name, key in _keys(site) if len(stored) == 2 else ():
        is_own = name == dotted(base_of(target)) and key not in ast.walk(target)
        if is_own and dotted(key) in stored:
            yield site.change(key, f"({', '.join(stored)})", "other-key", 0.4)


def _found_by_state_alone(site: Site) -> Iterator[Edit]:
    """A stored step is looked for by its state, though its action matters too."""
    counters = getattr(getattr(site.loop, "target", None), "elts", [])
    for node in site.nodes if len(counters) == 2 and site.survey.has_returns else ():
        step = getattr(node, "left", None)
        if isinstance(node, ast.Compare) and isinstance(step, ast.Subscript):
            state, action = map(site.source.of, counters)
            if site.source.of(node.comparators[0]) == state and action not in site.reads:
                text = f"{site.source.of(node)} and {site.source.of(step.value)}[1] == {action}"
                yield site.change(node, text, "key-without-action", 0.7, old=state)


def _not_drawn(site: Site) -> Iterator[Edit]:
    """Dyna-Q plans with the first or the latest step alone."""
    survey = site.survey
    for node in site.nodes if survey.parameters.get("planning_steps") else ():
        if not (isinstance(node, ast.Subscript) and site.source.of(node.slice) in ("0", "-1")):
            continue
        if called(node.value) == "list" or site.kind(node.value) == "list of tuple":
            module, needs = borrowing.module(site, "random")
            text = f"{module}.choice({site.source.of(node.value)})"
            edit = site.change(node, text, "always-the-same", 0.6)
            yield borrowing.together(edit, needs)


def _keys(site: Site) -> Iterator[tuple[str | None, ast.expr]]:
    """Each dict of numbers that the statement looks in, with the key."""
    for node in site.nodes:
        if isinstance(node, ast.Subscript):
            table, key = node.value, node.slice
        elif isinstance(node, ast.Call) and called(node) == "get" and node.args:
            table, key = getattr(node.func, "value", node), node.args[0]
        else:
            continue
        is_nested = isinstance(site.source.parents[node], ast.Subscript)
        if site.kind(table).startswith("dict") and not is_nested:
            yield dotted(table), key

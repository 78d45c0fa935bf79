"""Small edits to what is looked up: for which state, and under which key."""

import ast
from collections.abc import Iterator

from grader.repair import names, roles
from grader.repair.edits import Edit, Splice, spliced
from grader.repair.sites import Site, is_random
from grader.repair.source import base_of, called, dotted, indices, variables
from grader.sandbox.hurdles import Aspect


def edits(site: Site) -> Iterator[Edit]:
    if site.survey.aspect is Aspect.UPDATE and not site.survey.is_planner:
        yield from _of_the_old_state(site)
        yield from _key_without_action(site)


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
                    cost = 1.0 if following in site.reads else 2.2
                    yield site.change(node, text, "of-the-old-state", cost)


def _key_without_action(site: Site) -> Iterator[Edit]:
    """Something is counted for each state, and not for each state and action."""
    target, inside = site.target, site.survey.inside(site.function)
    actions = names.distinct(site, "action")
    if target is None or site.value is None:
        return
    keys = [(one, *found) for one in inside for found in _keys(one)]
    if site.family(dotted(site.value)) == "state":
        is_key = any(dotted(key) == dotted(target) for _, _, key in keys)
        for action in actions if is_key and dotted(target) else ():
            text = f"({site.source.of(site.value)}, {action})"
            yield site.change(site.value, text, "key-without-action", 0.8)
    table = dotted(base_of(target))
    own = [(one, key) for one, name, key in keys if name == table]
    if indices(target) and own and all(one.family(dotted(key)) == "state" for one, key in own):
        for action in actions:
            splices = (one.replacing(key, f"({dotted(key)}, {action})") for one, key in own)
            yield site.edit(splices, "key-without-action", 1.1, old=site.quote(own[0][1]))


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

"""Edits that add a statement which the student left out."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.kinds import choices
from grader.repair.program.edits import Edit
from grader.repair.program.flow import names_in, parameters, returns_a_value
from grader.repair.program.layout import added, one_indent
from grader.repair.program.sites import EXITS, LOOPS, Site, is_random
from grader.repair.program.source import base_of, called, dotted
from grader.repair.program.suspicion import learns, starts_afresh, stores
from grader.sandbox.hurdles import Aspect


def edits(site: Site) -> Iterator[Edit]:
    if site.source.stands_alone(site.node):
        for find in (_no_return, _result_lost, _not_stored, _not_cleared, _not_noted):
            yield from find(site)
        yield from _not_written_back(site)
        yield from _best_not_kept(site)
        yield from _not_decayed(site)
        yield from _ties_not_dropped(site)
        yield from _last_update(site)
        if isinstance(site.node, LOOPS):
            yield from _without_actions(site, site.node)


def _pointing_also(edit: Edit, site: Site) -> Edit:
    return replace(edit, blamed=(*edit.blamed, site.start))


def _no_return(site: Site) -> Iterator[Edit]:
    function, survey = site.function, site.survey
    if not function or site.node is not function.body[-1] or isinstance(site.node, ast.Return):
        return
    if function.name.startswith("__") or (survey.crash and "None" not in survey.error):
        return
    sites = survey.inside(function)
    known = {name: kind for one in sites for name, kind in one.scope.kinds.items()}
    tables = [
        dotted(base_of(one.target)) for one in survey.sites[::-1] if one.target and stores(one)
    ]
    tables += [name for name, kind in known.items() if kind.startswith(("array", "dict by"))]
    last = [name for one in sites[::-1] for name in sorted(one.writes)]
    idle = [name for name in last if site.is_idle(name)]
    found = [*idle, *(name for name in tables if name in known), *last]
    for count, name in enumerate(list(dict.fromkeys(found))[:4] if survey.has_crashed else ()):
        yield added(site, f"return {name}", "no-return", 0.6 + count / 2, old=function.name)


def _result_lost(site: Site) -> Iterator[Edit]:
    function = site.survey.functions.get(called(site.value or site.node))
    returns = function and returns_a_value(function)
    if not isinstance(site.node, ast.Expr):
        return
    places = []
    if (returns or is_random(site.node)) and site.survey.aspect is Aspect.CHOICE:
        chosen = (one for one in choices.find(site.survey) if one.site.function is site.function)
        places += [one.name for one in chosen if one.name]
    if returns or site.calls & {"copy", "clip"}:
        places += _entries(site)
        places += [n for n in sorted(site.reads) if site.kind_of(n).startswith(("array", "dict"))]
    for place in dict.fromkeys(places):
        yield site.change(site.node, f"{place} = {site.source.of(site.node)}", "result-lost", 0.5)


def _entries(site: Site) -> Iterator[str]:
    """The entries of tables that the student's code names, and that could be named here."""
    for other in site.survey.sites:
        for node in other.nodes:
            parent = other.source.parents[node]
            is_outer = (
                isinstance(node, ast.Subscript) and getattr(parent, "value", None) is not node
            )
            is_outer |= isinstance(node, ast.Subscript) and not isinstance(parent, ast.Subscript)
            is_near = other.function is site.function or called(site.value or site.node) == getattr(
                other.function, "name", None
            )
            if is_outer and is_near and names_in(node) <= {*site.scope.bound, *site.writes}:
                yield other.source.of(node)
    for other in site.survey.inside(site.function):
        for call in (one for one in other.nodes if isinstance(one, ast.Call)):
            if names_in(call) <= {*site.scope.bound, "self"}:
                yield from _looked_up(other, call)


def _looked_up(site: Site, call: ast.Call) -> Iterator[str]:
    """The entry that `table.get(key, 0)` reads, also by way of the student's own function."""
    function = site.survey.functions.get(called(call))
    given = dict(zip(parameters(function) if function else (), call.args, strict=False))
    inside = (one for one in site.survey.inside(function) if isinstance(one.node, ast.Return))
    for value in [one.value for one in inside] if function else [call]:
        if isinstance(value, ast.Call) and called(value) == "get" and value.args:
            table, key = getattr(value.func, "value", value), value.args[0]
            value = ast.Subscript(table, key)
        if isinstance(value, ast.Subscript):
            yield re.sub(
                r"(?<![\w.])\w+",
                lambda name: site.source.of(given[name[0]]) if name[0] in given else name[0],
                ast.unparse(value),
            )


def _not_stored(site: Site) -> Iterator[Edit]:
    """A value is worked out in a loop or a function, and is then not put where it belongs."""
    survey, block = site.survey, site.source.block(site.node)
    if site.node is not next((one for one in block[::-1] if not isinstance(one, EXITS)), None):
        return
    inside = [one for statement in block for one in survey.within(statement)]
    made = {
        name for one in survey.sites if starts_afresh(one) and not one.loop for name in one.writes
    }
    changed = {name for one in survey.sites if not starts_afresh(one) for name in one.writes}
    targets = (one for one in site.source.parents if isinstance(one, ast.Subscript))
    changed |= {dotted(base_of(one)) or "" for one in targets if isinstance(one.ctx, ast.Store)}
    kept = {name for one in survey.sites if stores(one) for name in one.reads}
    own = (name for one in inside for name in sorted(one.writes - kept) if not site.family(name))
    for name in dict.fromkeys(one for one in own if site.kind_of(one) in ("float", "int")):
        for entry in dict.fromkeys(_entries(site)):
            if entry.partition("[")[0] in made - changed and name not in entry.split("[", 1)[1]:
                is_learnt = any(name in one.writes and "alpha" in one.roles_read for one in inside)
                cost = 0.3 if is_learnt else 0.8 if site.kind_of(name) == "float" else 1.4
                yield added(site, f"{entry} = {name}", "not-stored", cost, old=name)


def _not_written_back(site: Site) -> Iterator[Edit]:
    """An entry is copied into a variable, and only the copy is updated."""
    name, inside = dotted(site.target or site.node), site.survey.inside(site.function)
    is_used = any(one.start > site.start and name in one.reads for one in inside)
    if name and "alpha" in site.roles_read and not is_used:
        copies = [one for one in inside if one.writes & site.reads and one.start < site.start]
        values = [
            *(one.value for one in copies if name in one.writes),
            *site.nodes,
            *(one.value for one in copies),
        ]
        for entry in [one for one in values if isinstance(one, ast.Subscript)][:1]:
            yield added(site, f"{site.source.of(entry)} = {name}", "not-stored", 0.6, old=name)


def _not_cleared(site: Site) -> Iterator[Edit]:
    """What is collected during an episode or a sweep is not emptied for the next one."""
    survey, name = site.survey, dotted(site.target or site.node) or ""
    changers = [
        one
        for one in survey.sites
        if one is not site and site.key(name) in map(one.key, one.writes)
    ]
    is_collected = any(
        not isinstance(one.node, ast.Assign) or stores(one) or name in one.reads for one in changers
    )
    is_collected |= bool(changers) and getattr(site.value, "value", 0) is None
    is_flag = site.kind_of(name) == "bool" and survey.aspect is Aspect.EPISODES
    if not (
        name.startswith("self.")
        and starts_afresh(site)
        and (is_collected or is_flag)
        and site.value
    ):
        return
    episodes = sum(step[4] or step[5] for step in survey.trace.steps)
    is_table = any(stores(one) and "alpha" in one.roles_read for one in changers)
    is_one_step = not (survey.has_returns or survey.is_planner or "lam" in survey.parameters)
    cost = (
        0.7
        + 2 * is_table
        + 1.3 * (is_one_step and not is_flag and getattr(site.value, "value", 0) is not None)
    )
    line = site.source.of(site.node)
    if not names_in(site.value) <= {"np", "numpy", "defaultdict", "float", "set", "dict", "list"}:
        line = f"{name}.fill(0)" if site.kind_of(name).startswith("array") else f"{name}.clear()"
    for other in survey.sites:
        block = other.source.block(other.node)
        there = next((one for one in other.scope.kinds if other.key(one) == site.key(name)), None)
        is_near = other.source is site.source and there
        is_once = 0 <= _times_run(other) - episodes <= 1 < episodes
        is_once = "reset" in other.calls if is_flag else is_once
        if is_near and is_once and other.source.stands_alone(other.node):
            is_last = other.node is block[-1] and not isinstance(other.around[0], LOOPS)
            if is_last or other.node is block[0] or "reset" in other.calls:
                first = not is_last and "reset" not in other.calls
                text = line.replace(name, str(there), 1)
                edit = added(other, text, "not-cleared", cost, first, old=name)
                yield _pointing_also(edit, site)


def _times_run(site: Site) -> int:
    """A loop's first line is also run for each round."""
    first = site.survey.at.get(site.source.block(site.node)[0], site)
    if isinstance(site.node, LOOPS) and first is site:
        rounds = site.survey.at.get(site.node.body[0])
        return site.scope.traced.count - (rounds.scope.traced.count if rounds else 0)
    return (first if isinstance(site.node, LOOPS) else site).scope.traced.count


def _not_noted(site: Site) -> Iterator[Edit]:
    """A test looks in a set that nothing fills, or a loop waits for a flag that nothing sets."""
    node, survey = site.node, site.survey
    if not isinstance(node, ast.If):
        return
    test, last = node.test, survey.at.get(node.body[-1])
    if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.In | ast.NotIn):
        seen = dotted(test.comparators[0]) or ""
        method = {"set": "add", "list": "append"}.get(site.kind_of(seen))
        anchor = last if isinstance(test.ops[0], ast.NotIn) else site
        if method and anchor and seen not in survey.written_in(site.loop):
            line = f"{seen}.{method}({site.source.of(test.left)})"
            yield _pointing_also(added(anchor, line, "not-noted", 0.3, old=seen), site)
    for other in survey.inside(site.function) if last else ():
        flag = dotted(other.target or other.node)
        value = getattr(other.value, "value", None)
        is_ahead = other.loop in site.loops and other.start < site.start
        is_ahead &= sum(flag in one.writes for one in survey.within(other.loop)) == 1
        if (
            last
            and flag
            and isinstance(value, bool)
            and is_ahead
            and flag not in survey.written_in(node)
        ):
            yield added(last, f"{flag} = {not value}", "flag-not-set", 0.9, old=flag)


def _best_not_kept(site: Site) -> Iterator[Edit]:
    """A search for the largest value never notes the largest so far."""
    node, of = site.node, site.source.of
    if not (isinstance(node, ast.If) and isinstance(node.test, ast.Compare) and site.loop):
        return
    sides, last = (node.test.left, node.test.comparators[0]), site.survey.at.get(node.body[-1])
    earlier = (one for one in site.survey.inside(site.function) if site.loop not in one.loops)
    starts = {name for one in earlier if one.target and not stores(one) for name in one.writes}
    starts -= {name for name in starts if site.family(name)}
    for best, value in (sides, sides[::-1]):
        is_fixed = dotted(best) in starts - site.survey.written_in(site.loop)
        if last and is_fixed and site.source.stands_alone(last.node):
            edit = added(last, f"{of(best)} = {of(value)}", "best-not-kept", 0.4, old=of(best))
            yield _pointing_also(edit, site)


def _ties_not_dropped(site: Site) -> Iterator[Edit]:
    """A better action is added to the list of the best ones, in place of beginning it anew."""
    guard, call = site.survey.at.get(site.around[0]), site.value
    test = getattr(guard.node, "test", None) if guard else None
    is_better = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Gt | ast.GtE | ast.Lt)
    is_better &= site.node in getattr(site.around[0], "body", ()) and site.loop is not None
    fillers = [one for one in site.survey.within(site.loop) if "append" in one.calls]
    if (
        is_better
        and guard
        and fillers
        and not fillers[0].writes & site.survey.written_in(guard.node)
    ):
        name = min(fillers[0].writes)
        cost = 0.6 if site.survey.aspect is Aspect.CHOICE else 2.4
        yield added(site, f"{name} = []", "keeps-worse", cost, old=name)
    if is_better and isinstance(call, ast.Call) and called(call) == "append":
        text = f"{min(site.writes)} = [{site.source.of(call.args[0])}]"
        cost = 0.5 if site.survey.aspect is Aspect.CHOICE else 2.0
        yield site.change(site.node, text, "keeps-worse", cost, old=min(site.writes))


def _not_decayed(site: Site) -> Iterator[Edit]:
    """Eligibility traces never shrink."""
    gamma, lam = site.named("gamma"), site.named("lam")
    if not (gamma and lam and site.is_idle(lam) and stores(site) and learns(site)):
        return
    for name in sorted(site.reads - site.writes):
        if site.kind_of(name).startswith(("array", "dict")):
            own = (one for one in site.nodes if dotted(base_of(one)) == name)
            line = f"{site.source.of(next(own))} *= {gamma} * {lam}"
            yield replace(added(site, line, "not-decayed", 0.4, old=name), is_written=True)


def _last_update(site: Site) -> Iterator[Edit]:
    """The update is made for every step but an episode's last. Its call is used once more."""
    node, survey = site.node, site.survey
    if (
        not isinstance(node, ast.Break)
        or not site.loop
        or survey.aspect is not Aspect.UPDATE
        or survey.is_planner
    ):
        return
    for other in survey.within(site.loop):
        call = other.value
        function = survey.functions.get(called(call)) if call else None
        if (
            function
            and isinstance(call, ast.Call)
            and function.args.defaults
            and other.source is site.source
        ):
            kept = call.args[: len(call.args) - len(function.args.defaults)]
            end, start = site.source.span(kept[-1] if kept else call)[1], other.start
            line = site.source.text[start:end] + ")"
            yield added(site, line, "no-last-update", 1.2)


def _without_actions(site: Site, loop: ast.For | ast.While) -> Iterator[Edit]:
    """The best of no actions is worth 0, and not minus infinity."""
    earlier = site.survey.inside(site.function)
    starts = [one for one in earlier if one.start < site.start and "inf" in one.source.of(one.node)]
    if (
        isinstance(loop, ast.For)
        and starts
        and not site.loop
        and site.source.stands_alone(starts[-1].node)
    ):
        line = f"if not {site.source.of(loop.iter)}:\n{one_indent(site.source, loop)}return 0.0"
        edit = added(starts[-1], line, "may-be-empty", 1.6, first=True, old=site.quote(loop.iter))
        infinity = site.source.text.index("inf", starts[-1].start)  # An edit may have put it there.
        yield replace(edit, blamed=(infinity,))

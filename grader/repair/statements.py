"""Edits to whole statements: one is deleted, moved, or missing."""

import ast
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from grader.repair import names, roles
from grader.repair.edits import Edit, Splice, splice
from grader.repair.sites import LOOPS, Site, base_of
from grader.repair.source import Source, called, dotted
from grader.repair.suspicion import stores

_REACH = 6
"""A statement moves past at most so many others."""


def edits(site: Site) -> Iterator[Edit]:
    if not site.source.stands_alone(site.node):
        return
    yield from _deleted(site)
    yield from _moved(site)
    yield from _unguarded(site)
    yield from _reversed_copy(site)
    yield from _missing_reset(site)
    yield from _missing_return(site)
    yield from _not_cleared(site)
    if isinstance(site.node, LOOPS):
        yield from _endless(site, site.node)


def before(source: Source, statement: ast.stmt, text: str) -> Splice:
    """New lines above a statement and its comments, at its depth."""
    start = _with_comments(source, statement)
    return splice(source, start, start, textwrap.indent(text, source.indent(statement)))


def after(source: Source, statement: ast.stmt, text: str) -> Splice:
    end = source.lines_span(statement)[1]
    text = "\n" * (source.text[end - 1] not in "\r\n") + textwrap.indent(
        text, source.indent(statement)
    )
    return splice(source, end, end, text)


def lifted(source: Source, statement: ast.stmt) -> tuple[Splice, str]:
    """The splice that takes out a statement with its comments, and their text without indent."""
    start, end = _with_comments(source, statement), source.lines_span(statement)[1]
    lines = source.text[start:end].splitlines()
    text = "".join(line.removeprefix(source.indent(statement)) + "\n" for line in lines)
    return Splice(start, end, ""), text


def _with_comments(source: Source, statement: ast.stmt) -> int:
    line, comment = statement.lineno, source.indent(statement) + "# "
    while statement.col_offset and line > 1 and source.line(line - 1).startswith(comment):
        line -= 1
    return source.line_start(line)


def _deleted(site: Site) -> Iterator[Edit]:
    node, source = site.node, site.source
    if isinstance(node, LOOPS) or getattr(node, "orelse", None) or site.calls & {"step"}:
        return
    block, inside = source.block(node), site.survey.within(node)
    writes = [(one, name) for one in inside for name in one.writes]
    if isinstance(node, ast.Assign) and not stores(site) and site.writes - site.scope.values.keys():
        return
    if len(block) == 1:
        return
    is_repeat = any(ast.dump(one) == ast.dump(node) for one in block[: block.index(node)])
    sets_rate = any(one.family(name) == "rate" and name in one.scope.values for one, name in writes)
    kind = "repeated" if is_repeat else "changes-rate" if sets_rate else "unneeded"
    cost = {"repeated": 0.2, "changes-rate": 0.7}.get(kind, 1.7)
    facts = names.meaning(*writes[0]) if sets_rate else {}
    edit = site.edit([Splice(*source.lines_span(node), "")], kind, cost, **facts)
    blamed = tuple(one.start for one in inside[:2])
    yield replace(edit, blamed=blamed, has_evidence=is_repeat)


def _moved(site: Site) -> Iterator[Edit]:
    node, source = site.node, site.source
    block = source.block(node)
    if len(block) == 1 or isinstance(node, LOOPS) or site.function is None:
        return
    removal, text = lifted(source, node)
    is_copy = isinstance(node, ast.Assign) and all(site.family(name) for name in site.writes)
    is_exit = any(isinstance(one, ast.Break | ast.Return) for one in ast.walk(node))
    sets_rate = any(site.family(name) == "rate" for name in site.writes)
    bonus = 0.7 * (is_copy or is_exit or sets_rate)
    for place, anchor, kind, cost in _destinations(site, block):
        if source.stands_alone(anchor):
            yield site.edit([removal, place(source, anchor, text)], kind, cost - bonus)


def _destinations(site: Site, block: list[ast.stmt]):  # type: ignore[no-untyped-def]
    at = block.index(site.node)
    later, earlier = block[at + 1 :][:_REACH], block[:at][::-1][:_REACH]
    for others, place, kind in ((later, after, "too-early"), (earlier, before, "too-late")):
        crossed = [one for one in others if _interact(site, one)]
        for count, other in enumerate(crossed):
            yield place, other, kind, 1.9 + 0.2 * count + 0.3 * (place is before)
    for loop in (one for one in later if isinstance(one, LOOPS) and _interact(site, one)):
        yield before, loop.body[0], "outside-loop", 1.7
    for compound in (one for one in earlier[:3] if isinstance(one, ast.For | ast.While | ast.If)):
        is_loop = isinstance(compound, LOOPS)
        yield (
            after,
            compound.body[-1],
            "outside-loop" if is_loop else "misplaced",
            2.4 - is_loop / 2,
        )
    for parent in site.source.ancestors(site.node):
        if not isinstance(parent, ast.For | ast.While | ast.If):
            return
        kind = "inside-loop" if isinstance(parent, LOOPS) else "inside-condition"
        is_last = site.node is block[-1] or site.family(next(iter(site.writes), None)) == "rate"
        yield after, parent, kind, 1.7 if is_last else 2.6
        yield before, parent, kind, 2.0 if site.reads.isdisjoint(_writes(site, parent)) else 3.2
        if isinstance(parent, LOOPS):
            return


def _writes(site: Site, statement: ast.AST) -> set[str]:
    return {name for one in site.survey.within(statement) for name in one.writes}


def _interact(site: Site, other: ast.stmt) -> bool:
    """Whether the order of the two statements could matter."""
    ours, theirs = site.survey.within(site.node), site.survey.within(other)
    exits = (ast.Break, ast.Continue, ast.Return)
    return any(
        one.writes & (two.reads | two.writes)
        or one.reads & two.writes
        or isinstance(one.node, exits)
        or isinstance(two.node, exits)
        or (one.calls & site.survey.functions.keys() and two.writes)
        or (two.calls & site.survey.functions.keys() and one.writes)
        for one in ours
        for two in theirs
    )


def _unguarded(site: Site) -> Iterator[Edit]:
    """What an `if` guards should always run."""
    node, source = site.node, site.source
    if not isinstance(node, ast.If) or not all(map(source.stands_alone, node.body + node.orelse)):
        return
    for body in filter(None, (node.body, node.orelse)):
        text = "".join(lifted(source, one)[1] for one in body)
        whole = splice(source, *source.lines_span(node), textwrap.indent(text, source.indent(node)))
        yield site.edit([whole], "extra-condition", 2.6 if node.orelse else 1.8)


def _reversed_copy(site: Site) -> Iterator[Edit]:
    node, target = site.node, site.target
    if isinstance(node, ast.Assign) and target and dotted(target) and site.kind(node.value):
        of = site.source.of
        yield site.change(node, f"{of(node.value)} = {of(target)}", "backwards", 1.6)


def _missing_reset(site: Site) -> Iterator[Edit]:
    """An episode's first state is made up, or is left over from the episode before."""
    node, block = site.node, site.source.block(site.node)
    loops = [one for one in block[block.index(node) :] if isinstance(one, LOOPS)]
    steps = [one for loop in loops[:1] for one in ast.walk(loop) if called(one) == "step"]
    env = dotted(steps[0].func.value) if steps else None  # type: ignore[attr-defined]
    if not env or not site.loop:
        return
    for reset in ("{}, _ = {}.reset()", "{} = {}.reset()"):
        name = dotted(site.target) if site.target else None
        if name and not site.calls & {"reset"} and not _is_flag(node):
            cost = 0.9 if name in _indices(loops[0]) or site.family(name) == "state" else 2.4
            yield site.change(node, reset.format(name, env), "no-reset", cost, old=name)
        if node is loops[0] and not any(called(one) == "reset" for one in ast.walk(site.loop)):
            for state in site.names_of("state")[:2]:
                line = before(site.source, block[0], reset.format(state, env) + "\n")
                yield site.edit([line], "no-reset", 1.6, old=state)


def _is_flag(node: ast.stmt) -> bool:
    return isinstance(getattr(getattr(node, "value", None), "value", None), bool)


def _indices(loop: ast.AST) -> set[str | None]:
    indices = (one.slice for one in ast.walk(loop) if isinstance(one, ast.Subscript))
    return {dotted(getattr(one, "elts", [one])[0]) for one in indices if getattr(one, "elts", True)}


def _missing_return(site: Site) -> Iterator[Edit]:
    function = site.function
    if not function or site.node is not function.body[-1] or isinstance(site.node, ast.Return):
        return
    sites = site.survey.inside(function)
    kinds = {name: kind for one in sites for name, kind in one.scope.kinds.items()}
    tables = [
        dotted(base_of(one.target)) for one in site.survey.sites if one.target and stores(one)
    ]
    tables += [name for name, kind in kinds.items() if kind.startswith(("array", "dict by"))]
    last = [name for one in sites[::-1] for name in sorted(one.writes)]
    is_called = any(function.name in one.calls for one in site.survey.sites)
    found = last if is_called else [name for name in tables if name in kinds]
    for count, name in enumerate(list(dict.fromkeys(found))[:3] if site.survey.has_crashed else ()):
        line = after(site.source, site.node, f"return {name}\n")
        edit = site.edit([line], "no-return", 0.6 + count + is_called, old=function.name)
        yield replace(edit, blamed=(line.start - 1,))


def _not_cleared(site: Site) -> Iterator[Edit]:
    """What an object collects during an episode is not emptied for the next one."""
    function, target = site.function, site.target
    if not (function and target and isinstance(site.node, ast.Assign)):
        return
    name, value = dotted(target) or "", site.node.value
    is_empty = called(value) in ("zeros", "zeros_like", "defaultdict", "set", "dict", "list")
    if not name.startswith("self.") or not (is_empty or isinstance(value, ast.List | ast.Dict)):
        return
    line = f"{name}.fill(0)\n" if called(value).startswith("zeros") else f"{name}.clear()\n"
    episodes = sum(step[4] or step[5] for step in site.survey.trace.steps)
    for other in site.survey.sites:
        is_first = other.node is other.source.block(other.node)[0] or other.calls & {"reset"}
        is_near = other.source is site.source and name in other.scope.kinds
        if is_near and is_first and 0 <= other.scope.traced.count - episodes <= 1 < episodes:
            place = before if isinstance(other.node, ast.Return | ast.Break) else after
            yield other.edit([place(site.source, other.node, line)], "not-cleared", 2.0, old=name)


def _endless(site: Site, loop: ast.For | ast.While) -> Iterator[Edit]:
    """The loop over steps does not stop when its episode ends."""
    inside = site.survey.within(loop)
    step = next((one for one in inside if "step" in one.calls and one.loop is loop), None)
    results = getattr(step and step.target, "elts", [])
    if not step or len(results) < 4 or not site.source.stands_alone(loop.body[-1]):
        return
    ended = " or ".join(site.source.of(one) for one in results[2:-1] if dotted(one) != "_")
    unit = site.source.indent(loop.body[0]).removeprefix(site.source.indent(loop))
    if not any(isinstance(one.node, ast.Break | ast.Return) for one in inside):
        line = after(site.source, loop.body[-1], f"if {ended}:\n{unit}break\n")
        yield site.edit([line], "never-stops", 1.5 if site.reads & _writes(site, loop) else 0.9)
    for name in sorted(site.reads - _writes(site, loop)):
        if site.scope.kinds.get(name) == "bool":
            line = after(site.source, step.node, f"{name} = {ended}\n")
            yield site.edit([line], "flag-not-set", 0.4, old=name)


def advances(site: Site) -> Iterator[Edit]:
    """At the end of a step, a name for the state or the action is not given the next one."""
    node, source = site.node, site.source
    body = getattr(site.loop or site.function, "body", [])
    last = next((one for one in body[::-1] if not _exits(one)), None)
    if node is not last or not source.stands_alone(node):
        return
    inside = [one for statement in body for one in site.survey.within(statement)]
    written = {name for one in inside for name in one.writes if "reset" not in one.calls}
    readers = {name: one for one in inside for name in sorted(one.reads - written)}
    for name, reader in readers.items():
        family = site.family(name)
        is_kept = site.loop is not None or "." in name
        for new in _successors(site, inside, family) if is_kept else ():
            is_stale = roles.FIRST in reader.scope.roles.get(name, ())
            line = after(source, node, f"{name} = {new}\n")
            edit = reader.edit([line], f"{family}-not-advanced", 0.3 if is_stale else 0.9, old=name)
            if new != name:
                yield replace(edit, blamed=(reader.start, line.start - 1), has_evidence=is_stale)


def _successors(site: Site, inside: list[Site], family: str | None) -> list[str]:
    held = site.scope.holding(roles.NEXT_STATE) if family == "state" else []
    chosen = (name for one in inside if "step" not in one.calls for name in sorted(one.writes))
    held += [name for name in chosen if family == "action" and is_action(site, name)]
    held += site.scope.holding(roles.NEXT_ACTION) if family == "action" else []
    return list(dict.fromkeys(held))[:2]


def is_action(site: Site, name: str) -> bool:
    """Also true of an action that is chosen but never taken, and so has no role."""
    kinds = (one.scope.kinds.get(name) for one in site.survey.inside(site.function))
    family = site.family(name)
    return family == "action" or (family is None and bool({"int", "str"} & set(kinds)))


def _exits(statement: ast.stmt) -> bool:
    last = (
        statement.body[-1] if isinstance(statement, ast.If) and not statement.orelse else statement
    )
    return isinstance(last, ast.Break | ast.Return)

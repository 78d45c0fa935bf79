"""Edits that add what the loop lacks: a reset, an end, or the move to the next step."""

import ast
import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.repair.program import roles
from grader.repair.program.borrowing import together
from grader.repair.program.edits import Edit, splice
from grader.repair.program.flow import names_in
from grader.repair.program.layout import added, lifted, one_indent
from grader.repair.program.sites import EXITS, LOOPS, Site
from grader.repair.program.source import SUM, binding, called, dotted
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import stores
from grader.sandbox.hurdles import Aspect


def edits(site: Site) -> Iterator[Edit]:
    if site.source.stands_alone(site.node):
        yield from _no_reset(site)
        yield from _not_flushed(site)
        yield from _ends_with_the_episode(site)
        yield from _shadowed(site, site.node) if isinstance(site.node, LOOPS) else ()
        yield from _endless(site, site.node) if isinstance(site.node, LOOPS) else ()


def _no_reset(site: Site) -> Iterator[Edit]:
    """An episode's first state is made up, or is left over from the episode before."""
    survey, node = site.survey, site.node
    step = next((one for one in survey.inside(site.function) if one.steps), None)
    calls = (one for one in ast.walk(site.function or node) if called(one) == "step")
    env = next((dotted(getattr(one.func, "value", one)) for one in calls), None)  # type: ignore[attr-defined]
    if not env or not site.loop or survey.aspect is Aspect.CHOICE:
        return
    if any(called(one) == "reset" for one in ast.walk(site.loops[-1])):
        if isinstance(node, ast.Expr) and "reset" in site.calls:
            for line, state in _resets(site, step, env):
                yield site.change(node, line, "no-reset", 0.4, old=state)
        return
    if survey.aspect is Aspect.UPDATE and any(
        "reset" in one.calls for one in survey.inside(site.function)
    ):
        return
    if survey.has_crashed and "reset" not in survey.error:
        return
    name = dotted(site.target or node)
    if name and site.kind_of(name) in ("int", "tuple") and not site.steps:
        is_first = len(site.loops) == 1 and site.family(name) is None
        cost = 0.9 if site.family(name) == "state" or is_first else 2.6
        for line, _ in _resets(site, step, env, name):
            yield site.change(node, line, "no-reset", cost, old=name)
    for line, state in _resets(site, step, env) if step else ():
        assert step
        if node in step.loops:
            first = survey.at.get(site.source.block(node)[0], site)
            yield added(first, line, "no-reset", 0.8, first=True, old=state)
        elif node is site.loop.body[-1] and len(step.loops) == 1 and (ended := _ended(step)):
            line = f"if {ended}:\n{one_indent(site.source, node)}{line}"
            yield added(site, line, "no-reset", 0.8, old=state)


def _resets(site: Site, step: Site | None, env: str, name: str = "") -> Iterator[tuple[str, str]]:
    """The line that resets, in the form that goes with the student's `step`, and its name."""
    is_old = step is not None and len(getattr(step.target, "elts", ())) == 4
    for state in [name] if name else _states_before(site):
        yield f"{state}{'' if is_old else ', _'} = {env}.reset()", state


def _states_before(site: Site) -> list[str]:
    """The names for a state that do not come straight from a step."""
    stepped = {name for one in site.survey.sites if one.steps for name in one.writes}
    own = sorted(site.names_of("state"), key=lambda name: name in stepped)
    return own[:1]


def _ended(step: Site) -> str:
    results = getattr(step.target, "elts", [])[2:-1]
    return " or ".join(step.source.of(one) for one in results if dotted(one) != "_")


def _endless(site: Site, loop: ast.For | ast.While) -> Iterator[Edit]:
    """The loop does not stop when its episode ends, or its counter never moves."""
    survey, last = site.survey, site.survey.at.get(loop.body[-1])
    inside, written = survey.within(loop), survey.written_in(loop)
    if not last or not site.source.stands_alone(last.node):
        return
    tests = (one for one in inside if isinstance(one.node, ast.If | ast.While))
    for name in sorted({name for one in tests for name in one.reads} - written):
        if site.kind_of(name) == "int" and not site.family(name) and isinstance(loop, ast.While):
            yield added(last, f"{name} += 1", "not-counted", 0.6, old=name)
    step = next((one for one in inside if one.steps and one.loop is loop), None)
    if not step or survey.aspect > Aspect.EPISODES or not (ended := _ended(step)):
        return
    results = getattr(step.target, "elts", [])
    if len(results) == 5 and dotted(results[3]) == "_":
        line = f"if truncated:\n{one_indent(site.source, last.node)}break"
        edit = together(
            added(last, line, "truncation-ignored", 0.9), [step.replacing(results[3], "truncated")]
        )
        yield replace(edit, blamed=(step.start, site.start))
    if not any(isinstance(one, ast.Break | ast.Return) for one in ast.walk(loop)):
        line = f"if {ended}:\n{one_indent(site.source, last.node)}break"
        edit = added(last, line, "never-stops", 1.5 if site.reads & written else 0.7)
        yield replace(edit, blamed=(site.start, *edit.blamed))
    for name in sorted(site.reads - written):
        if site.kind_of(name) == "bool":
            edit = added(step, f"{name} = {ended}", "flag-not-set", 0.3, old=name)
            yield replace(edit, blamed=(site.start, *edit.blamed))


def _not_flushed(site: Site) -> Iterator[Edit]:
    """Steps wait in a queue until there are n of them, so an episode's last ones wait for ever."""
    node, source, n = site.node, site.source, site.named("n")
    queues = (
        [name for name in sorted(site.reads) if f"len({name})" in source.of(site.parts[0])]
        if n in site.reads
        else []
    )
    if not (isinstance(node, ast.If | ast.While) and queues and n) or node.orelse:
        return
    if ended := site.named(roles.DONE):
        test = f"while {source.of(node.test)} or ({ended} and {queues[0]})"
        whole = splice(source, site.start, source.span(node.test)[1], test)
        yield replace(site.edit([whole], "not-flushed", 0.6, old=queues[0]), is_written=True)
    body = "".join(lifted(source, one)[1] for one in node.body)
    body = re.sub(rf"(?<![\w.]){re.escape(n)}\b", f"len({queues[0]})", body)
    lines = f"while {queues[0]}:\n" + textwrap.indent(body, one_indent(source, node))
    ends = (
        one for one in site.survey.sites if one.scope.follows_termination and one.source is source
    )
    for place in (site.survey.at.get(site.loop or node), *ends):
        if place and place is not site and source.stands_alone(place.node):
            edit = added(place, lines.rstrip(), "not-flushed", 0.7, old=queues[0])
            yield replace(edit, blamed=(site.start, *edit.blamed), is_written=True)


def _ends_with_the_episode(site: Site) -> Iterator[Edit]:
    """The textbook's loop for n steps goes on until the step that it updates is the last one."""
    node, inside = site.node, site.survey.within(site.loop)
    if not (isinstance(node, ast.If) and isinstance(node.body[-1], ast.Break) and site.loop):
        return
    counters = (one for one in inside if "n" in one.roles_read and one.loop is site.loop)
    updated = [name for one in counters for name in sorted(one.writes) if name in site.scope.bound]
    endings = (
        one for one in inside if binding(one.value or node) == SUM and one.writes - one.reads
    )
    ends = [name for one in endings for name in one.writes if name in one.scope.bound]
    for step, end in itertools.product(updated[:1], ends[:1]):
        edit = site.change(node.test, f"{step} == {end} - 1", "stops-with-the-episode", 1.3)
        yield replace(edit, is_written=True)


def _shadowed(site: Site, loop: ast.For | ast.While) -> Iterator[Edit]:
    """An inner loop reuses names of the real step, which the code after it still needs."""
    inside, around = site.survey.within(loop), site.survey.inside(site.function)
    if any(one.steps for one in inside) or site.survey.is_planner:
        return
    is_own_step = any(
        one.draws or stores(one) or one.calls & site.survey.functions.keys() for one in inside
    )
    later = [one for one in around if one.start > inside[-1].start]
    if any(one.steps and site.loop and one.loop is site.loop for one in around):
        later += site.survey.within(site.loop)[1:4]  # They come next, in the following step.
    needed = {name for one in later if one not in inside for name in one.reads}
    fresh = (one for one in inside if type(one.node) is not ast.AugAssign)
    stored = [
        (one, dotted(v) or "") for one in fresh for v in one.variables if type(v.ctx) is ast.Store
    ]
    shared = {n for one, n in stored if n in needed and n in site.scope.bound and "." not in n}
    shared = {name for name in shared if name in site.writes or (is_own_step and site.family(name))}
    if shared:
        first = min(one.start for one, name in stored if name in shared)
        uses = (one for one in ast.walk(loop) if isinstance(one, ast.Name) and one.id in shared)
        own = (one for one in uses if one not in ast.walk(site.parts[-1]))
        splices = [site.replacing(one, f"inner_{one.id}") for one in own]
        lost = min(shared, key=lambda name: (not _is_read_first(name, later), name))
        yield replace(site.edit(splices, "shadows", 0.4, old=lost), blamed=(first, site.start))


def _is_read_first(name: str, sites: Iterable[Site]) -> bool:
    """Whether these statements use its value before they give it a new one."""
    return next((name in one.reads for one in sites if name in one.reads | one.writes), False)


def not_advanced(survey: Survey) -> Iterator[Edit]:
    """At the end of a step or a sweep, a name is not given the value that follows it."""
    for site in survey.sites:
        body: Sequence[ast.stmt] = getattr(site.loop or site.function, "body", [])
        last = next((one for one in body[::-1] if not isinstance(one, EXITS)), None)
        if site.node is last and site.source.stands_alone(last):
            yield from _advances(site, [one for each in body for one in survey.within(each)])


def _advances(site: Site, inside: list[Site]) -> Iterator[Edit]:
    written = {name for one in inside for name in one.writes if "reset" not in one.calls}
    steps_last = sorted(inside, key=lambda one: one.steps)
    readers = {name: one for one in steps_last for name in sorted(one.reads - written)}
    ends = not site.loop and isinstance(inside[-1].node, ast.Return)
    is_helper = any(site.function and site.function.name in one.calls for one in site.survey.sites)
    keeps = any("." in name and site.family(name) in ("state", "action") for name in written)
    ends = (ends and not is_helper) or (keeps and not site.loop)
    for name in site.scope.bound if ends else ():
        if (
            name.startswith("self.")
            and name not in written
            and site.family(name) in ("state", "action")
        ):
            readers.setdefault(name, site)
    for name, reader in readers.items():
        is_counter = isinstance(site.loop, ast.For) and name in names_in(site.loop.target)
        is_kept = (site.loop is not None and not is_counter) or name.startswith("self.")
        for new, cost in _successors(site, inside, name) if is_kept else ():
            held = reader.scope.roles.get(name, ())
            is_stale = roles.FIRST in held and roles.STATE not in held
            is_stale |= reader.steps and reader.loop is site.loop and site.family(name) == "action"
            kind = f"{site.family(new) or site.family(name) or 'value'}-not-advanced"
            cost -= 0.6 * is_stale
            if stray := _copied_in_vain(inside, new):
                assert stray.target
                edit = stray.change(stray.target, name, "wrong-target", cost - 0.05)
                yield replace(edit, has_evidence=is_stale)
            edit = added(_place(site, inside, name, new), f"{name} = {new}", kind, cost, old=name)
            end = site.source.span(site.node)[1] - 1  # It could go at the loop's end as well.
            yield replace(edit, blamed=(*edit.blamed, reader.start, end), has_evidence=is_stale)


def _copied_in_vain(inside: list[Site], new: str) -> Site | None:
    copies = (one for one in inside if one.target and one.value and dotted(one.value) == new)
    return next((one for one in copies if one.is_idle(dotted(one.target or one.node) or "")), None)


def _place(last: Site, inside: list[Site], name: str, new: str) -> Site:
    """The statement after which `name` moves on: beside its like, or else before the way out.

    The state and the action move on together, even where that is under a condition.
    """
    needed = max((one.start for one in inside if name in one.reads or new in one.writes), default=0)
    for site in inside[::-1]:
        is_copy = dotted(site.value or site.node) and site.family(dotted(site.target or site.node))
        is_usable = new in site.scope.bound and site.source.stands_alone(site.node)
        is_late = site.start >= needed or site.around[0] is not last.around[0]
        if is_copy in ("state", "action") and is_usable and is_late:
            return site
    block = last.source.block(last.node)
    leaves = isinstance(last.node, ast.If) and isinstance(last.node.body[-1], EXITS)
    if leaves and last.start > needed and last.node is not block[0]:
        earlier = last.survey.at.get(block[block.index(last.node) - 1], last)
        return earlier if earlier.source.stands_alone(earlier.node) else last
    return last


def _successors(site: Site, inside: list[Site], name: str) -> Iterator[tuple[str, float]]:
    flow, family, kind = site.survey.flow, site.family(name), site.kind_of(name)
    if family not in (None, "state", "action") or kind in ("function", "module", "object", "bool"):
        return
    fresh = [one for each in inside for one in sorted(each.writes) if "." not in one]
    fresh = [one for one in fresh if not site.survey.is_left_over(inside[0], one)]
    fresh += [one.arg for one in site.function.args.args] if site.function and not site.loop else []
    for other in dict.fromkeys(one for one in fresh if one != name and site.kind_of(one) == kind):
        held = {role for one in inside[-2:] for role in one.scope.roles.get(other, ())}
        is_next = bool(held & {roles.CURRENT, roles.NEXT_ACTION})
        is_alike = flow.are_alike(site.function, name, other)
        if is_next and (site.family(other) == family or (is_alike and not family)):
            yield other, 0.7
        elif is_alike and family and site.family(other) in (None, family):
            yield other, 1.2
        elif kind.startswith(("array", "list", "dict")) and site.loop:
            yield other, 0.8 if name.lower() in other.lower() or is_alike else 2.4

"""Evaluates many edits in one traced run, to put off those that are unlikely to help.

An edit is put off if it crashes, changes no value, or gives the values of a likelier one. It is
also put off if it changes a value on a hurdle that the program clears as it is.
"""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.repair.program.edits import Edit, Splice, spliced
from grader.repair.program.roles import Trace, Visit
from grader.repair.program.sites import Site
from grader.repair.program.suspicion import learns, stores

Watch = tuple[str, int, list[str]]
Evaluate = Callable[[list[Watch], Sequence[int]], Trace]
"""Runs the program once more, with these watches, on a sample of the steps and on these."""
Column = tuple[float | None, ...]

_CRASHES, _CHANGES_NOTHING, _LIKE_ANOTHER, _BREAKS = 3.0, 1.2, 0.2, 1.2
_MAX_EDITS, _FEWEST_VISITS = 120, 4
_CHANGES_SOMETHING = {"step", "reset", "pop", "popleft"}


def visits(trace: Trace, watch: Watch) -> list[Visit]:
    file, line, statements = watch
    own = (v for one in trace.lines if (one.file, one.line) == (file, line) for v in one.visits)
    return [visit for visit in own if len(visit.watched) == len(statements)]


def columns(trace: Trace, watch: Watch) -> list[Column]:
    """Each statement's values at the visits; none if the line was not reached."""
    return list(zip(*(visit.watched for visit in visits(trace, watch)), strict=True))


class _Screened(NamedTuple):
    watch: Watch
    edits: list[Edit]


def penalties(
    edits: Mapping[Site, Sequence[Edit]], failing: Evaluate, passing: Evaluate | None
) -> dict[tuple[Splice, ...], float]:
    """What to add to the cost of edits, by their splices."""
    screened = [one for site, own in edits.items() for one in _screened(site, own)]
    watches = [one.watch for one in screened]
    found: dict[tuple[Splice, ...], float] = {}
    trace = passing(watches, ()) if passing and watches else Trace()
    for one in screened:
        own, *others = columns(trace, one.watch) or [()]
        changed = (edit for edit, column in zip(one.edits, others, strict=False) if column != own)
        found |= {edit.splices: _BREAKS for edit in changed}
    trace = failing(watches, ()) if watches else Trace()
    for one in screened:
        own, *others = columns(trace, one.watch) or [()]
        seen = {own}
        for edit, column in zip(one.edits, others, strict=False) if None not in own else ():
            if None in column:
                found[edit.splices] = _CRASHES
            elif column in seen and len(own) >= _FEWEST_VISITS:
                extra = _CHANGES_NOTHING if column == own else _LIKE_ANOTHER
                found[edit.splices] = found.get(edit.splices, 0) + extra
            seen.add(column)
    return found


def _screened(site: Site, edits: Sequence[Edit]) -> Iterator[_Screened]:
    node = getattr(site.node, "test", None) or getattr(site.node, "iter", None) or site.value
    if isinstance(site.node, ast.Expr):
        node = (getattr(node, "args", None) or [None])[-1]
    if node is None or not is_pure(site):
        return
    start, end = site.source.span(node)
    inside = [
        edit
        for edit in edits
        if start <= edit.splices[0].start and edit.splices[-1].end <= end
        if edit.kind not in ("wrong-call", "no-copy")
    ][:_MAX_EDITS]
    text = site.source.of(node)
    texts = [text, *(spliced(text, edit.splices, start) for edit in inside)]
    watch = site.source.name, site.scope.traced.line, [f"_ = ({one})" for one in texts]
    yield from [_Screened(watch, inside)] * bool(inside)


def is_pure(site: Site) -> bool:
    """Whether it can be evaluated again without disturbing the run."""
    survey, reached = site.survey, [site]
    for one in reached:  # The list grows by the statements of the functions that are called.
        functions = (survey.functions[name] for name in sorted(one.calls & survey.functions.keys()))
        reached += [
            s for function in functions for s in survey.inside(function) if s not in reached
        ]
    fills = (
        one for one in reached if stores(one) and not learns(one)
    )  # As with a new state's row.
    changes = (name for one in set(reached[1:]) - set(fills) for name in one.writes if "." in name)
    loops = (one for one in reached[1:] if isinstance(one.node, ast.While))
    disturbs = any(one.draws or one.calls & _CHANGES_SOMETHING for one in reached)
    return not (disturbs or any(changes) or any(loops))

"""The figures that several interfaces share. A world that is no grid gets tables instead."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grader.cases.case import Case
from grader.cases.quality import MISSING, Yardstick
from grader.figures import learning_curve
from grader.figures.kinds import (
    DIRECTIONS,
    NO_CHOICE,
    Figure,
    GridFigure,
    Panel,
    TableFigure,
    brief,
)
from grader.sandbox.experience import Experience
from reference.evaluation import occupancy
from reference.model import Bools, Floats, Ints, World

_MOST_MARKS = 5
_MOST_ROWS = 8
_NOTABLE_COST = 0.01
"""In units of quality."""
_ROUNDING = 1e-5
"""Relative differences below this are those of float32, or of a stored record."""


def policies(case: Case, policy: Sequence[int]) -> Figure:
    """The agent's policy beside the optimal one, with its costliest choices marked."""
    world, best = case.world, case.yardstick.solution.policy
    actions = np.asarray(policy)
    actions = np.where((actions >= 0) & (actions < world.model.n_actions), actions, MISSING)
    costs = _costs(case.yardstick, actions)
    names = (*world.action_names, "no action")
    rows = [
        (place(world, state), names[actions[state]], names[best[state]], brief(cost))
        for state, cost in costs.items()
    ]
    caption = "No choice costs much return."
    if world.layout is None:
        header = ("State", "Your action", "Optimal action", "Return lost")
        return TableFigure("Policy", "The costliest choices." if rows else caption, header, rows)
    if rows:
        caption = (
            "The marked cells cost the most return. The worst is {}: '{}' in place of '{}' "
            "loses {}.".format(*rows[0])
        )
    shown = np.where(_has_choice(world), actions, MISSING).tolist()
    theirs = [() if action == MISSING else (action,) for action in shown]
    panels = [Panel("Your policy", theirs, marked=tuple(costs)), optimal_panel(case.yardstick)]
    return GridFigure("Policy", caption, world, panels)


@functools.lru_cache(maxsize=256)
def optimal_panel(yardstick: Yardstick) -> Panel:
    """Every optimal action of every cell."""
    optimal = yardstick.solution.optimal_actions() & _has_choice(yardstick.world)[:, None]
    arrows = tuple(tuple(np.flatnonzero(row).tolist()) for row in optimal)
    return Panel("Optimal policy", arrows)


def values(
    case: Case, theirs: ArrayLike, reference: ArrayLike, reference_title: str = "Reference"
) -> Figure:
    """Two tables of state values as heat maps, with their difference."""
    columns = (np.asarray(table, float).reshape(-1, 1) for table in (theirs, reference))
    return _compared(case.world, "State values", reference_title, *columns)


def action_values(
    case: Case, theirs: ArrayLike, reference: ArrayLike, reference_title: str = "Reference"
) -> Figure:
    """Two tables of action values, as four triangles a cell, with their difference."""
    allowed = case.world.model.allowed
    tables = (np.where(allowed, np.asarray(table, float), np.nan) for table in (theirs, reference))
    return _compared(case.world, "Action values", reference_title, *tables)


def experience_data(experience: Experience) -> dict[str, Any]:
    """What `experience` draws from, small enough to keep in a record."""
    return {
        "visits": experience.counts.sum(axis=(1, 2)).tolist(),
        "curve": learning_curve.of_experience(experience),
        "jumps": experience.jumps,
    }


def experience(
    case: Case, data: dict[str, Any], learner: learning_curve.Learner | None = None
) -> list[Figure]:
    """Where the steps went, and the learning curve against the band of a reference learner.

    `learner` is given a generator and a number of steps, and is plain Q-learning by default. Its
    band is kept for the whole class, so it may rest on the case but not on the submission.
    """
    figures: list[Figure] = []
    if case.world.layout is not None:
        figures.append(_visits(case, data["visits"]))
    if data.get("curve"):
        figures.append(learning_curve.figure(case, data["curve"], bool(data.get("jumps")), learner))
    return figures


def place(world: World, state: int) -> str:
    """Such as `row 2, column 0`, counted from 0 as the pictures' edges are."""
    if world.states is not None:
        return f"state {world.states[state]!r}"
    if world.cells is None:
        return f"state {state}"
    return "row {}, column {}".format(*world.cells[state])


@functools.lru_cache(maxsize=256)
def _has_choice(world: World) -> Bools:
    if world.layout is None or world.cells is None:
        return np.ones(world.model.n_states, bool)
    return np.array([world.layout[row][column] not in NO_CHOICE for row, column in world.cells])


def _costs(yardstick: Yardstick, actions: Ints) -> dict[int, float]:
    """The return lost in the worst states: how often each is visited, times the action's regret."""
    solution, model = yardstick.solution, yardstick.model
    states = np.arange(model.n_states)
    actions = np.where(model.allowed[states, actions], actions, MISSING)
    with np.errstate(invalid="ignore"):
        at_random = solution.q.mean(axis=1, where=model.allowed)
        chosen = np.where(actions == MISSING, at_random, solution.q[states, actions])
        regret = np.where(_has_choice(yardstick.world), solution.values - chosen, 0.0)
        if not (regret > 1e-9).any():
            return {}
        cost = regret * occupancy(model, yardstick.completed(actions), yardstick.horizon)
    cost[np.isnan(cost)] = 0.0
    worst = np.argsort(-cost, kind="stable")[:_MOST_MARKS].tolist()
    least = max(_NOTABLE_COST * yardstick.scale, cost[worst[0]] / 50)
    return {state: float(cost[state]) for state in worst if cost[state] >= least}


def _compared(world: World, title: str, other: str, theirs: Floats, reference: Floats) -> Figure:
    """The tables have a row for each state, and one column or one for each action."""
    unused = ~_has_choice(world)[:, None] & (theirs == 0) & (reference == 0)
    theirs, reference = np.where(unused, np.nan, theirs), np.where(unused, np.nan, reference)
    with np.errstate(invalid="ignore", over="ignore"):
        difference = theirs - reference
    size = np.abs(reference[np.isfinite(reference)]).max(initial=1.0)
    difference[(np.abs(difference) <= _ROUNDING * size) | (theirs == reference)] = 0.0
    gap = np.where(np.isnan(reference), 0.0, np.fmin(np.abs(difference), np.inf))
    by_state = theirs.shape[1] == 1
    drawable = world.layout and (by_state or set(world.action_names) <= set(DIRECTIONS))
    listed = min(1 if drawable else _MOST_ROWS, int(np.count_nonzero(gap)))
    worst = np.argsort(-gap, axis=None, kind="stable")[:listed]
    tables, titles = (theirs, reference, difference), ("Yours", other, "Difference")
    rows = [
        (_entry(world, theirs.shape[1], index), *(f"{one.flat[index]:.4g}" for one in tables))
        for index in worst.tolist()
    ]
    caption = "The two agree."
    if rows:
        caption = "They differ most at {}: yours is {}, against {}.".format(*rows[0])
    if lacking := np.count_nonzero(np.isnan(theirs) & ~np.isnan(reference)):
        caption += f" Entries of yours that are missing or NaN, and left blank: {lacking}."
    if not drawable:
        return TableFigure(title, caption, ("Where", *titles), rows)
    panels = [
        Panel(
            name,
            values=table[:, 0] if by_state else None,
            q=None if by_state else table,
            marked=(worst[:1] // table.shape[1]).tolist() if table is difference else (),
            scale="difference" if table is difference else "value",
        )
        for name, table in zip(titles, tables, strict=True)
    ]
    return GridFigure(title, caption, world, panels)


def _entry(world: World, width: int, index: int) -> str:
    state, action = divmod(index, width)
    return place(world, state) + (f", {world.action_names[action]}" if width > 1 else "")


def _visits(case: Case, visits: Sequence[int]) -> Figure:
    decisions, counts = case.yardstick.decisions, np.asarray(visits, float)
    never = np.count_nonzero(decisions & (counts == 0))
    caption = "It acted in every cell that it can reach."
    if never:
        caption = f"It never acted in {never} of the {decisions.sum()} cells that it can reach."
    shown = np.where(decisions | (counts > 0), counts, np.nan)
    panel = Panel("Steps taken from each cell", values=shown, scale="count")
    return GridFigure("Exploration", caption, case.world, [panel])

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
    Shows,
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
        (state_label(world, state), names[actions[state]], names[best[state]], brief(cost))
        for state, cost in costs.items()
    ]
    shows: Shows = "poor result" if rows else "agreement"
    caption = "Your policy is optimal, or nearly so, in every state that it reaches."
    if world.layout is None:
        caption = "These are the choices that lose the most reward." if rows else caption
        header = ("State", "Your action", "Optimal action", "Reward lost")
        return TableFigure("Policy", caption, header, rows, shows)
    if rows:
        caption = (
            "Your policy loses the most reward in the marked cells. The worst is {}, where it "
            "chooses {} and the best action is {}.".format(*rows[0])
        )
    shown = np.where(_has_choice(world), actions, MISSING).tolist()
    theirs = [() if action == MISSING else (action,) for action in shown]
    panels = [Panel("Your policy", theirs, marked=tuple(costs)), optimal_panel(case.yardstick)]
    return GridFigure("Policy", caption, world, panels, shows)


@functools.lru_cache(maxsize=256)
def optimal_panel(yardstick: Yardstick) -> Panel:
    """Every optimal action of every cell."""
    optimal = yardstick.solution.optimal_actions() & _has_choice(yardstick.world)[:, None]
    arrows = tuple(tuple(np.flatnonzero(row).tolist()) for row in optimal)
    return Panel("Optimal policy", arrows)


def values(
    case: Case, theirs: ArrayLike, reference: ArrayLike, reference_title: str = "Reference"
) -> Figure:
    """Two tables of state values as heat maps. They should be equal."""
    columns = (np.asarray(table, float).reshape(-1, 1) for table in (theirs, reference))
    return _compared(case, "State values", reference_title, *columns)


def action_values(
    case: Case, theirs: ArrayLike, reference: ArrayLike, reference_title: str = "Reference"
) -> Figure:
    """Two tables of action values, as four triangles a cell. They should be equal."""
    allowed = case.world.model.allowed
    tables = (np.where(allowed, np.asarray(table, float), np.nan) for table in (theirs, reference))
    return _compared(case, "Action values", reference_title, *tables)


def experience_data(experience: Experience) -> dict[str, Any]:
    """What `experience` draws from, small enough to keep in a record."""
    return {
        "visits": experience.counts.sum(axis=(1, 2)).tolist(),
        "curve": learning_curve.of_experience(experience),
        "jumps": experience.jumps,
    }


def experience(case: Case, data: dict[str, Any]) -> list[Figure]:
    """Where the steps went, and the learning curve. They help to explain a poor policy."""
    figures: list[Figure] = []
    if case.world.layout is not None:
        figures.append(_visits(case, data["visits"]))
    if data.get("curve"):
        figures.append(learning_curve.figure(case, data["curve"], bool(data.get("jumps"))))
    return figures


def state_label(world: World, state: int) -> str:
    """For a row or a column that is already headed "State"."""
    return place(world, state).removeprefix("state ")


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


def _compared(case: Case, title: str, other: str, theirs: Floats, reference: Floats) -> Figure:
    """The tables have a row for each state, and one column or one for each action."""
    world = case.world
    unused = ~_has_choice(world)[:, None] & (theirs == 0)
    unused &= (reference == 0) | ~_can_be_in(case.yardstick)[:, None]
    theirs, reference = np.where(unused, np.nan, theirs), np.where(unused, np.nan, reference)
    by_state = theirs.shape[1] == 1
    drawable = world.layout and (by_state or set(world.action_names) <= set(DIRECTIONS))
    worst = _most_different(theirs, reference)[: 1 if drawable else _MOST_ROWS]
    rows = [
        (
            _entry(world, theirs.shape[1], one),
            f"{theirs.flat[one]:.4g}",
            f"{reference.flat[one]:.4g}",
        )
        for one in worst
    ]
    shows: Shows = "fault" if rows else "agreement"
    caption = "The two tables agree."
    if rows:
        caption = "The two tables differ most at {}: yours has {}, not {}.".format(*rows[0])
    if lacking := np.count_nonzero(np.isnan(theirs) & ~np.isnan(reference)):
        caption += f" Your table has no number for {lacking} of its entries (missing or NaN)."
    if not drawable:
        return TableFigure(title, caption, ("Where", "Yours", other), rows, shows)
    marked = [index // theirs.shape[1] for index in worst]
    panels = [
        Panel(name, values=table[:, 0], marked=marked)
        if by_state
        else Panel(name, q=table, marked=marked)
        for name, table in (("Yours", theirs), (other, reference))
    ]
    return GridFigure(title, caption, world, panels, shows)


def _can_be_in(yardstick: Yardstick) -> Bools:
    """Nobody stands on a cliff: a step onto it ends somewhere else."""
    return np.asarray(yardstick.symbols != "C")


def _most_different(theirs: Floats, reference: Floats) -> list[int]:
    """Flat indices of the entries that differ by more than rounding, the worst first."""
    with np.errstate(invalid="ignore", over="ignore"):
        gap = np.fmin(np.abs(theirs - reference), np.inf)
    size = np.abs(reference[np.isfinite(reference)]).max(initial=1.0)
    gap[np.isnan(reference) | (gap <= _ROUNDING * size) | (theirs == reference)] = 0.0
    order = np.argsort(-gap, axis=None, kind="stable")
    return [int(index) for index in order[: min(_MOST_ROWS, np.count_nonzero(gap))]]


def _entry(world: World, width: int, index: int) -> str:
    state, action = divmod(index, width)
    return place(world, state) + (f", {world.action_names[action]}" if width > 1 else "")


def _visits(case: Case, visits: Sequence[int]) -> Figure:
    decisions, counts = case.yardstick.decisions, np.asarray(visits, float)
    never = np.count_nonzero(decisions & (counts == 0))
    caption = "Your agent acted in every cell that it can reach."
    if never:
        caption = f"Your agent never acted in {never} of the {decisions.sum()} cells it can reach."
    shown = np.where(decisions | (counts > 0), counts, np.nan)
    panel = Panel("Steps taken from each cell", values=shown, scale="count")
    return GridFigure("Exploration", caption, case.world, [panel], "poor result")

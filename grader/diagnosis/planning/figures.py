"""A planner's answer beside the right one. A world that is no grid gets a table instead."""

import numpy as np

from grader.diagnosis.planning.problem import Plan, Problem
from grader.diagnosis.planning.worked import action_name
from grader.figures.comparisons import state_label
from grader.figures.kinds import Figure, GridFigure, Panel, TableFigure
from reference.model import Bools, World

_MOST_ROWS = 8


def values_figure(world: World, problem: Problem, plan: Plan, title: str) -> Figure:
    """`world` is the one to draw on, which lacks a terminal state that was added for planners."""
    assert plan.values is not None
    count = world.model.n_states
    theirs, right = problem.cleaned(plan.values)[:count], problem.values[:count]
    gap = np.nan_to_num(np.abs(theirs - right), nan=np.inf)
    worst = np.argsort(-gap, kind="stable")[:_MOST_ROWS].tolist()
    if problem.has_right_values(plan):
        caption = "Your values are right."
        if world.layout:
            return GridFigure(title, caption, world, [Panel("Yours", values=theirs)], "agreement")
        shown = [(state_label(world, state), f"{theirs[state]:.4g}") for state in range(count)]
        return TableFigure(title, caption, ("State", "Yours"), shown[:_MOST_ROWS], "agreement")
    rows = [(state_label(world, s), f"{theirs[s]:.4g}", f"{right[s]:.4g}") for s in worst if gap[s]]
    caption = "Your values differ most at {}: yours is {}, and the right one is {}."
    caption = caption.format(*rows[0]) if rows else "Some of your action values are wrong."
    if not world.layout:
        return TableFigure(title, caption, ("State", "Yours", "Right"), rows, "fault")
    panels = [Panel("Yours", values=theirs, marked=worst[:1]), Panel("Right", values=right)]
    return GridFigure(title, caption, world, panels, "fault")


def policy_figure(world: World, problem: Problem, chosen: Bools, title: str) -> Figure:
    wrong, count = problem.costliest_first(chosen), problem.decisions.sum()
    theirs, accepted = (
        [np.flatnonzero(row).tolist() for row in table & problem.decisions[:, None]]
        for table in (chosen, problem.accepted)
    )
    if world.layout is None:
        names = [[_names(world, one) for one in table] for table in (theirs, accepted)]
        rows = [(state_label(world, s), names[0][s], names[1][s]) for s in wrong[:_MOST_ROWS]]
        caption = f"Your action is not the best one in {len(wrong)} of the {count} states."
        caption = caption if wrong else "Your policy takes a best action in every state."
        header = ("State", "Your action", "Best actions")
        return TableFigure(title, caption, header, rows, "fault" if wrong else "agreement")
    drawn = world.model.n_states
    panels = [Panel("Your policy", arrows=theirs[:drawn], marked=wrong)]
    if not wrong:
        caption = "Your policy takes a best action in every cell."
        return GridFigure(title, caption, world, panels, "agreement")
    caption = f"In the marked cells, {len(wrong)} of {count}, your action is not a best one."
    panels.append(Panel("Best actions", arrows=accepted[:drawn]))
    return GridFigure(title, caption, world, panels, "fault")


def _names(world: World, actions: list[int]) -> str:
    return ", ".join(action_name(world, action) for action in actions) or "none"

"""Describes one update, with all that it takes to work it by hand."""

import math
from collections.abc import Iterator

import numpy as np

from grader.core.records import Grid, WorkedStep
from grader.figures.comparisons import place
from grader.replay.runs import Run
from grader.replay.steps import UNTAKEN
from grader.replay.tracer import Tracer, Update
from reference.formulas import td_update
from reference.learners import Step
from reference.model import Bools, Floats, World


def worked(
    run: Run, right: Tracer, index: int, wrong: Bools, table: Floats, since: int | None = None
) -> WorkedStep:
    """The step at `index`, which `right` has just played. `table` is the student's after it."""
    steps, names = run.steps, run.setting.world.action_names
    is_linear = run.setting.features is not None
    made = (u for u in right.updates if is_linear or wrong[u.step.state, u.step.action])
    update = next(made, None)
    if update:  # A learner that looks several steps ahead updates an earlier step than the latest.
        index = max(n for n in range(index + 1) if _is_step(right.player.listed[n], update.step))
    entry = own = int(steps.state[index]), int(steps.action[index])
    if is_linear:
        gaps = np.nan_to_num(np.abs(table - right.table), nan=np.inf)
        entry = 0, int(np.where(wrong, gaps, -1).argmax())
    elif not wrong[own]:
        entry = divmod(int(wrong.argmax()), wrong.shape[1])
    formula, working = _working(run, right, update, entry) if update else ("", "")
    on_policy = right.learner.on_policy and steps.next_action[index] != UNTAKEN
    return WorkedStep(
        public=run.setting.public,
        run=run.setting.description,
        grid=grid_of(run.setting.world),
        episode=int(steps.episode[index]) + 1,
        step=int(steps.number[index]) + 1,
        state=own[0],
        action=names[steps.move[index]],
        reward=float(steps.reward[index]),
        next_state=int(steps.next_state[index]),
        next_action=names[steps.next_action[index]] if on_policy else "",
        terminated=bool(steps.terminated[index]),
        truncated=bool(steps.truncated[index] & ~steps.terminated[index]),
        formula=formula,
        working=working,
        expected=float(right.table[entry]),
        theirs=float(table[entry]),
        note=" ".join(_notes(run, right, index, entry, since)),
    )


def entry_name(run: Run, row: int, column: int) -> str:
    world = run.setting.world
    if run.setting.features is not None:
        return f"weight {column}"
    return place(world, row) + (f", {world.action_names[column]}" if run.table.shape[1] > 1 else "")


def grid_of(world: World) -> Grid | None:
    return Grid(layout=world.layout, cells=world.cells) if world.layout and world.cells else None


def change_in_numbers(old: float, alpha: float, reward: float, *future: float) -> str:
    """Alpha times the TD error. `future` is gamma and the next value, if the target has them."""
    target = " + ".join(filter(None, (number(reward), " * ".join(map(_term, future)))))
    return f"{number(alpha)} * ({target} - {_term(old)})"


def number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def _is_step(listed: Step | None, updated: Step) -> bool:
    """A learner may fill in the next action and alpha, but all else is the very same."""
    return listed is not None and listed[:2] == updated[:2] and listed.reward is updated.reward


def _notes(
    run: Run, right: Tracer, index: int, entry: tuple[int, int], since: int | None
) -> Iterator[str]:
    steps = run.steps
    own = int(steps.state[index]), int(steps.action[index])
    if steps.planned[index]:
        yield "This is one of the planned updates that follow that step."
    if "epsilon" in right.learner.formula and not math.isnan(steps.epsilon[index]):
        yield f"At this step, epsilon is {number(steps.epsilon[index])}."
    if run.setting.features is not None:
        yield f"Here w is weight {entry[1]}, and x is its feature."
    elif entry != own:
        yield f"The result below is for another entry of your table: {entry_name(run, *entry)}."
    elif (
        since is not None
        and ((steps.state == own[0]) & (steps.action == own[1]))[since:index].any()
    ):
        yield "This episode updates that entry more than once, so an earlier update may be wrong."
    if (
        right.learner.on_policy
        and steps.next_action[index] == UNTAKEN
        and not steps.terminated[index]
    ):
        yield "The next action a' is never taken, so the grader cannot see it. Here it is the best."


def _working(run: Run, right: Tracer, update: Update, entry: tuple[int, int]) -> tuple[str, str]:
    """The formula, and the same with numbers. Both are empty unless the numbers give the result."""
    step, reward, next_value, gamma, old = update
    formula = right.learner.formula
    future = (gamma, next_value) if "gamma" in formula else ()
    change = change_in_numbers(old, step.alpha, reward, *future)
    result = td_update(old, reward, next_value, step.alpha, gamma)
    working = f"{number(old)} + {change}"
    if run.setting.features is not None:
        x, w = run.setting.features[step.state, step.action, entry[1]], right.before[entry]
        result, working = w + (result - old) * x, f"{number(w)} + {change} * {_term(x)}"
    elif "e(s, a)" in formula:
        working += " * 1"
    agrees = math.isclose(result, right.table[entry], rel_tol=1e-6, abs_tol=1e-12)
    return (formula, working) if formula and agrees else ("", "")


def _term(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)

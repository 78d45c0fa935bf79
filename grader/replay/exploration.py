"""The exploration check: a learner's actions, judged against its own table.

Where the replay gives that table, it shows the values behind every action. Whatever else the update
does, the probe of choices has fixed rewards, so the order of each row soon stops changing, and the
table that is returned shows it.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from grader.core.records import Finding
from grader.findings import common
from grader.findings.naming import RUN, Evidence, Mistake
from grader.replay.chance import FALSE_ALARM, is_beyond_luck
from grader.replay.changes import Changes
from grader.replay.choices import OTHER, Choices, explain
from grader.replay.exercise import Setting
from grader.replay.playback import TOLERANCE, replay
from grader.replay.runs import Run
from grader.replay.steps import occurrences
from reference.formulas import FORBIDDEN
from reference.model import Bools, Floats

FEWEST_CHOICES = 200
"""With fewer steps that could stray, passing the test would mean nothing."""

_LINEAR_MARGIN = 1e-3
"""Relative to the largest value: far more than rounding can move an action's value."""
_CLEAR_LEAD = 0.2
"""Relative to the row's largest entry. A smaller lead may change hands from step to step."""
_NEARLY_RANDOM = 0.7
"""An agent that chooses its own epsilon must end below this."""
_NEVER_BY_LUCK = -math.log(FALSE_ALARM)
"""An action that is due so many times is left out by luck less often than `FALSE_ALARM`."""
_FEWEST_TO_SHOW = 5
"""Smaller counts of an action are mostly luck."""

_NEVER_GREEDY = Mistake(
    "never-exploits",
    "At the end of training, your agent still takes nearly all its actions at random.",
    "Let epsilon fall, so that the agent comes to prefer the actions with the highest values.",
    context="free",
)


def along_replay(run: Run, form: Changes) -> Choices | None:
    """None if the replay does not tell which values the learner saw."""
    if run.setting.given.get("planning_steps") or run.exercise.algorithm.tosses_coins:
        return None
    rows, steps = replay(run, form, with_rows=True).rows, run.steps
    if rows is None or len(rows[0]) != len(steps) or not len(steps):
        return None
    lower, upper = map(np.asfortranarray, rows)  # Reducing along short rows is slow otherwise.
    best = lower.max(axis=1, keepdims=True)
    margin = TOLERANCE * np.maximum(np.abs(best), np.abs(steps.reward).max(initial=1.0))
    # An action may be chosen before the last updates are made, or after. Steps where that could
    # matter are left out: those in a state that one of these updates may have changed.
    if run.setting.features is not None:
        margin = np.maximum(margin, _linear_drift(run, lower))
        counted = np.ones(len(steps), bool)
    elif run.exercise.algorithm.one_step:
        counted = (steps.state != np.roll(steps.state, 1)) | (steps.number == 0)
    else:
        counted = occurrences(steps.episode * len(run.table) + steps.state) == 1
    return _choices(run, upper < best - margin, best[:, 0], counted)


def by_final_table(run: Run, confirmed: bool = False, from_the_start: bool = False) -> Choices:
    """The later steps, in states with a clear best action. Earlier tables may have to agree."""
    steps, rows = run.steps, _rows(run)
    with np.errstate(invalid="ignore", over="ignore"):
        best = rows.max(axis=1, keepdims=True)
        size = np.abs(rows).max(axis=1, keepdims=True, where=rows != FORBIDDEN, initial=0)
        worse = rows < best - _CLEAR_LEAD * size
    steady = ((~worse).sum(axis=1) == 1) & np.isfinite(run.table[run.offered]).all()
    cuts = run.cuts
    for quarter in (1, 2, 3) if confirmed else ():
        earlier = run.prefix(cuts[len(cuts) * quarter // 4])
        steady &= _keeps_its_lead(_rows(earlier), rows) if earlier else False
    counted = steady[steps.state] & (
        np.arange(len(steps)) >= (0 if from_the_start else cuts[len(cuts) // 4])
    )
    return _choices(run, worse[steps.state], best[steps.state, 0], counted)


def _keeps_its_lead(earlier: Floats, final: Floats) -> Bools:
    """While the best value is falling, the actions take turns, and one may lead again by luck."""
    best = earlier.max(axis=1)
    with np.errstate(invalid="ignore", over="ignore"):
        has_fallen = final.max(axis=1) < best - np.abs(best)
    return np.asarray((earlier.argmax(axis=1) == final.argmax(axis=1)) & ~has_fallen)


def fault(judged: dict[Run, Choices], probes: Sequence[Setting]) -> Finding:
    """For runs of which at least one does not fit."""
    run = max(
        (run for run, one in judged.items() if not one.is_right()),
        key=lambda run: (run.setting.public, len(judged[run])),
    )
    found = explain(
        [one for one in judged.values() if len(one)], "epsilon" in run.exercise.schedules
    )
    steady = {setting.label for setting in probes if setting.steady}
    if found.code == common.BIASED_EXPLORATION.code and all(
        one.is_right() for run, one in judged.items() if run.setting.label in steady
    ):  # Its random actions are fine wherever one action is best in all the states.
        found = OTHER.found()
    return found.model_copy(update={"evidence": _counts(run, judged[run])})


def most_missed(judged: Iterable[Choices]) -> float:
    """How often the runs together should have tried an action that they never tried."""
    due = [
        (one.chances(one.epsilons.min(axis=1)).sum(axis=0), one.strayed.sum(axis=0))
        for one in judged
    ]
    expected, taken = np.sum(due, axis=0) if due else np.zeros((2, 0))
    return float(expected[taken == 0].max(initial=0))


def left_out(judged: dict[Run, Choices]) -> Finding | None:
    """That an action is never tried is proof long before its count is far from what is due."""
    if most_missed(judged.values()) < _NEVER_BY_LUCK:
        return None
    run = max(judged, key=lambda run: most_missed([judged[run]]))
    return common.BIASED_EXPLORATION.found(evidence=_counts(run, judged[run]))


def prefers_its_best(choices: Choices) -> bool | None:
    """Over the last quarter of a run. None if too few steps can be judged."""
    late = choices[-(len(choices) // 4) :] if len(choices) >= FEWEST_CHOICES else None
    if late is None:
        return None
    too_often = is_beyond_luck(late.explored, late.chances(_NEARLY_RANDOM).sum(axis=1))
    return not (late.rate > _NEARLY_RANDOM and too_often)


def fault_of_own_epsilon(explored: bool, prefers: Iterable[bool | None]) -> Finding | None:
    """An epsilon that falls with the steps may still be high at the end of a short probe."""
    if not explored:
        return common.NO_EXPLORATION.found()
    known = [one for one in prefers if one is not None]
    return _NEVER_GREEDY.found() if known and not any(known) else None


def _rows(run: Run) -> Floats:
    features = run.setting.features
    with np.errstate(all="ignore"):
        return (
            np.where(run.offered, run.table, FORBIDDEN)
            if features is None
            else features @ run.table[0]
        )


def _linear_drift(run: Run, rows: Floats) -> Floats:
    """Twice the most that the last update can have moved a value, and rounding."""
    steps, features = run.steps, run.setting.features
    assert features is not None
    index = np.arange(len(steps))
    future = np.append(np.abs(rows[1:]).max(axis=1), 0.0)
    td_error = np.abs(
        steps.reward
        + steps.gamma * np.append(rows[1:].max(axis=1), 0.0)
        - rows[index, steps.action]
    )
    overlap = np.einsum(
        "taf,tf->ta", features[steps.next_state], features[steps.state, steps.action]
    )
    moved = steps.alpha * td_error * np.ptp(overlap, axis=1) * ~steps.last
    return np.asarray(np.roll(1.5 * moved + _LINEAR_MARGIN * future, 1)[:, None])


def _choices(run: Run, worse: Bools, best: Floats, counted: Bools) -> Choices:
    steps, allowed = run.steps, run.setting.world.model.allowed
    # With a row for each action, numpy works along the long axis, which is several times quicker.
    worse = worse.T & allowed.T.take(steps.state, axis=1)
    kept = np.flatnonzero(counted & worse.any(axis=0))
    worse = worse.take(kept, axis=1)
    taken = steps.move[kept] == np.arange(len(worse))[:, None]
    epsilons, every_step = [steps.epsilon], steps.epsilon
    if schedule := run.exercise.schedules.get("epsilon"):
        epsilons = [schedule.along(steps, shift) for shift in schedule.shifts]
        every_step = schedule.along(steps, every_step=True)
    return Choices(
        worse.T,
        (worse & taken).T,
        allowed.sum(axis=1)[steps.state[kept]],
        best[kept],
        np.take(epsilons, kept, axis=1).T,
        every_step[kept],
    )


def _counts(run: Run, choices: Choices) -> Evidence:
    names: Sequence[str] = run.setting.world.action_names
    expected = choices.chances(choices.epsilon).sum(axis=0)
    rows = (
        (name[0].upper() + name[1:], f"{strayed:,} taken; about {due:,.0f} expected")
        for name, strayed, due in zip(names, choices.strayed.sum(axis=0), expected, strict=True)
        if max(strayed, due) >= _FEWEST_TO_SHOW
    )
    is_fixed = "epsilon" not in run.exercise.schedules
    epsilon = f", with epsilon {run.setting.given['epsilon']:g}" if is_fixed else ""
    counted = "how often your agent took an action although another had a higher value"
    return ((RUN, run.setting.place + epsilon), ("Counted", counted), *rows)

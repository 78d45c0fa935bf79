"""Whether a Double Q learner chooses its actions from both of its tables.

The tables soon agree on the best actions, so only the first tries tell. On the probe, epsilon is 0
and every step costs. One try puts an action below the untried ones in the sum of the tables, but
half of the time the table that a learner reads alone has not heard of it.
"""

import contextlib
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.findings.naming import RUN, Mistake
from grader.replay import exploration
from grader.replay.probes import Plan
from grader.replay.runs import Run, RunFailed, Runner
from grader.replay.steps import occurrences
from grader.replay.training import trained
from grader.replay.worked_steps import entry_name, number
from reference.learners import DoubleQ

_MOST_LOOKED_AT, _FEWEST_CONFIRMED = 4, 2
"""Each doubtful step costs a run."""
_STILL_EXPLORES = 5
"""So many random actions at an epsilon of 0 show that the code has a lowest epsilon of its own."""

_ONE_TABLE = Mistake(
    "acts-on-one-table",
    "Your agent chooses its actions from only one of its two tables.",
    "Act epsilon-greedily on the sum of the two tables, or on their mean.",
)


def fault(runner: Runner, plan: Plan) -> Finding | None:
    """For a learner whose exploration is otherwise right. A probe that fails is passed over."""
    has_two = runner.exercise.algorithm.learner is DoubleQ
    if not (has_two and plan.first_tries) or runner.exercise.variants.get("acts_on") == "either":
        return None
    with contextlib.suppress(RunFailed):
        run = trained(runner, plan.first_tries)
        worse = [one for step in _early_repeats(run) if (one := _worse_action(run, step))]
        if len(worse) >= _FEWEST_CONFIRMED and not _explores_at_zero(runner, plan):
            return worse[0]
    return None


def _early_repeats(run: Run) -> list[int]:
    """Steps that repeat an action while their state still has an untried one."""
    steps = run.steps
    is_early = occurrences(steps.state) <= run.offered.sum(axis=1)[steps.state]
    is_repeat = occurrences(steps.state * run.table.shape[1] + steps.action) > 1
    return list(np.flatnonzero(is_early & is_repeat)[:_MOST_LOOKED_AT].tolist())


def _worse_action(run: Run, step: int) -> Finding | None:
    """By the learner's own table, as it stood before this step."""
    if (earlier := run.prefix(step)) is None:
        return None
    state, action = run.steps.state[step], run.steps.action[step]
    row = np.where(run.offered[state], earlier.table[state], -np.inf)
    if not row[action] < row.max():
        return None

    def described(action: int) -> str:
        return f"{entry_name(run, state, action)}, with {number(row[action])} in the two tables"

    evidence = (
        (RUN, f"{run.setting.place}, with epsilon 0, in episode {run.steps.episode[step] + 1}"),
        ("Best", described(int(row.argmax()))),
        ("Your agent took", described(action)),
    )
    return _ONE_TABLE.found(evidence=evidence)


def _explores_at_zero(runner: Runner, plan: Plan) -> bool:
    run = trained(runner, replace(plan.choices[-1], label="greedy").but(epsilon=0.0))
    return bool(exploration.by_final_table(run).strayed.sum() >= _STILL_EXPLORES)

"""Which of a right Q-learner's schedules, epsilon or alpha, kept it from a good policy."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from grader.cases.case import Case
from grader.core.records import Finding
from grader.figures.comparisons import place
from grader.findings import common
from grader.findings.naming import Evidence, Mistake
from grader.replay import episodes
from grader.replay.changes import columns
from grader.replay.playback import Player, replay, table_of
from grader.replay.runs import Run
from grader.replay.steps import occurrences
from grader.sandbox.experience import Experience
from reference.model import Bools, Floats

MOSTLY_GREEDY = 1 / 3
"""The most that a run's last tenth may explore. A final epsilon of 0.2 gives 0.15, give or take
0.02 in 400 steps, and acting at random gives about 0.7."""

_TIE = 1e-4
_LARGE_ALPHA = 0.2
_KEEP_EXPLORING = (
    "Keep epsilon high for longer. A goal's reward spreads back by one step an episode."
)

_GREEDY = common.NO_EXPLORATION.reworded(
    "schedules",
    hint="A greedy agent keeps to the first goal that it finds. Explore, above all early on.",
)
_STOPPED_EARLY = Mistake(
    "stopped-too-early",
    "Your code stopped with most of its budget left, before it had found the best way.",
    "A small TD error shows only that the actions being taken are well known. Train for longer.",
    context="schedules",
)
_GOAL_NEVER_REACHED = Mistake(
    "best-goal-never-reached", "Your agent never reached the best goal.", _KEEP_EXPLORING
)
_GOAL_SELDOM_REACHED = Mistake(
    "explored-too-little",
    "Your agent reached the best goal, but too seldom to learn the way there.",
    _KEEP_EXPLORING,
    context="schedules",
)
_ALPHA_TOO_SMALL = Mistake(
    "alpha-too-small",
    "Your agent saw enough to learn the best way, but your alpha was too small to learn from it.",
    "Start with a larger alpha. An action that is seldom tried gets only a few updates.",
    context="schedules",
)
_ALPHA_TOO_LARGE = Mistake(
    "alpha-too-large",
    "Your alpha stayed too high, so random slips kept changing your Q-values.",
    "Let alpha fall, so that each value becomes a mean over many outcomes.",
    context="schedules",
)
_NEVER_EXPLOITS = Mistake(
    "never-exploits",
    "Your agent still takes many random actions at the end of training.",
    "Let epsilon fall once the agent knows the maze.",
    "In the last tenth of training, {share:.0%} of its actions were not the best ones.",
)


class Trace(NamedTuple):
    """The final table. Then for each step its alpha, its TD error and whether it was not greedy."""

    q: Floats
    alphas: Floats
    td_errors: Floats
    explored: Bools

    @classmethod
    def of(cls, run: Run) -> Self:
        steps, player = run.steps, Player(run, ())
        learner, td_errors, explored = player.learner(), [], []
        for step in filter(None, player.listed):
            row = learner.row(step.state)
            old = row[step.action]
            explored.append(old < max(row) - _TIE)
            learner.update(step)
            td_errors.append((row[step.action] - old) / (step.alpha or 1.0))
        return cls(table_of(learner), steps.alpha, np.array(td_errors), np.array(explored, bool))

    @property
    def late_exploring(self) -> float:
        return float(_last_tenth(self.explored).mean()) if len(self.explored) else 1.0


def findings(case: Case, run: Run, trace: Trace, quality: float) -> Iterator[Finding]:
    """For a run whose table is right."""
    if quality < common.GOOD or not trace.explored.any():
        mistake = episodes.missing_reset(run.experience)
        yield mistake or _shortfall(case, run, trace).found(
            evidence=_choice(case, run.experience, trace.q)
        )
    elif (share := trace.late_exploring) > MOSTLY_GREEDY:
        yield _NEVER_EXPLOITS.found(share=share).but(check="exploitation")


def _shortfall(case: Case, run: Run, trace: Trace) -> Mistake:
    steps = run.experience
    if len(steps) and not trace.explored.any():
        return _GREEDY
    if len(steps) and case.yardstick.quality(_with_sound_alphas(run).argmax(axis=1)) >= common.GOOD:
        slippery = (steps.model.probability.max(axis=2) < 1).any()
        is_large = _last_tenth(trace.alphas).mean() > _LARGE_ALPHA
        return _ALPHA_TOO_LARGE if slippery and is_large else _ALPHA_TOO_SMALL
    if len(steps) < case.parameters.budget / 2:
        return _STOPPED_EARLY
    return _GOAL_SELDOM_REACHED if _arrivals(steps) else _GOAL_NEVER_REACHED


def _with_sound_alphas(run: Run) -> Floats:
    """The table from the same steps, had alpha begun at 1 and halved over each pair's first ten."""
    tries = occurrences(run.steps.state * run.table.shape[1] + run.steps.action)
    bounds = replay(run, (columns(alpha=10 / (9 + tries)),)).bounds
    assert bounds
    return bounds[0]


def _arrivals(steps: Experience) -> int:
    """How many episodes had the ending that pays most."""
    model = steps.model
    best = model.reward.max(where=model.terminated & (model.probability > 0), initial=-np.inf)
    return int(np.count_nonzero(steps.terminated & (steps.rewards == best)))


def _choice(case: Case, steps: Experience, q: Floats) -> Evidence:
    """The first wrong choice on the likeliest course of the greedy policy."""
    world = case.world
    model, solution = world.model, case.yardstick.solution
    state, optimal = int(model.start.argmax()), solution.optimal_actions()
    for _ in q:
        if not optimal[state, action := q[state].argmax()]:
            break
        state = int(model.next_state[state, action, model.probability[state, action].argmax()])
    rows = [("Arrivals at the best goal", f"{_arrivals(steps)} in {len(steps):,} steps")]
    if not optimal[state, action]:
        rows.append(("First wrong choice", place(world, state)))
        for label, one in (("Your agent takes", action), ("The best is", solution.policy[state])):
            learnt = f"You tried it {steps.counts[state, one].sum():,} times, and value it at"
            worth = f"{q[state, one]:.3g}. Its true value is {solution.q[state, one]:.3g}."
            rows.append((label, f"{world.action_names[one]}. {learnt} {worth}"))
    return tuple(rows)


def _last_tenth(column: np.ndarray) -> np.ndarray:
    return column[len(column) * 9 // 10 :]

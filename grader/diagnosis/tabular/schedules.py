"""Replays Q-learning with an agent's own alphas, and says which schedule held it back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.cases.case import Case
from grader.core.records import Finding
from grader.diagnosis.tabular.catalogue import SHARED_ROWS
from grader.diagnosis.tabular.replay import Bounds
from grader.figures.comparisons import place
from grader.findings import common, naming
from grader.findings.naming import Evidence, Mistake
from grader.replay import episodes
from grader.sandbox.experience import Experience
from reference.model import Bools, Floats, World

MOSTLY_GREEDY = 1 / 3
"""The most that a run's last tenth may explore. A final epsilon of 0.2 gives 0.15, give or take
0.02 in 400 steps, and acting at random gives about 0.7."""

_TIE = 1e-4
_USUAL_GAMMAS = (0.5, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999, 1.0)
_LARGE_ALPHA = 0.2

_KEEP_EXPLORING = "Keep epsilon high for longer: good news travels back one step an episode."
_COUNT = Mistake(
    "wrong-alpha-count",
    "`alphas` does not have one entry for each step.",
    "Append the alpha that you used at every update, also when it has not changed.",
)
_RANGE = Mistake(
    "alpha-out-of-range",
    "Some of its alphas are not from 0 to 1.",
    "Look at what your schedule gives at the first step and at the last.",
)
_SHIFTED = Mistake(
    "alphas-out-of-step",
    "It lists each alpha after changing it, so the list is one step ahead of the updates.",
    "Append the very value that the update used.",
)
_GREEDY = common.NO_EXPLORATION.reworded(
    "tabular",
    hint="A greedy learner keeps to the first goal it finds. Try other actions, above all early.",
)
_EARLY = Mistake(
    "stopped-too-early",
    "It stopped with most of its budget left, before it knew the best way.",
    "A small TD error shows only that the actions being taken are well known.",
    context="tabular",
)
_UNSEEN = Mistake("best-goal-never-reached", "It never reached the best goal.", _KEEP_EXPLORING)
_SELDOM = Mistake(
    "explored-too-little",
    "It reached the best goal, but too seldom to learn the way there.",
    _KEEP_EXPLORING,
    context="tabular",
)
_SLOW = Mistake(
    "alpha-too-small",
    "Its steps were enough to learn the best way, but its alpha was too small to take that in.",
    "Early targets are poor, and a rarely tried action gets few updates to outgrow them.",
)
_NOISY = Mistake(
    "alpha-too-large",
    "Its steps were enough to learn the best way, but to the end each slip shook its table.",
    "Let alpha fall, so that an entry becomes a mean over many outcomes.",
)
_RESTLESS = Mistake(
    "never-exploits",
    "It still takes many exploring actions at the end of its run.",
    "Let epsilon fall once the maze is known.",
)


class Trace(NamedTuple):
    """The final table; then, for each step, its TD error and whether it was surely not greedy."""

    q: Floats
    td_errors: Floats
    explored: Bools

    @property
    def late_exploring(self) -> float:
        return float(_last_tenth(self.explored).mean()) if len(self.explored) else 1.0

    def gives(self, table: Floats) -> bool:
        return not Bounds(self.q, self.q).refuses(table).any()


@dataclass(frozen=True, eq=False)
class Schedule:
    """An agent's steps, with the alpha of each. The fields with defaults are for mistakes."""

    experience: Experience
    alphas: Floats
    gamma: float
    final_from: float = np.inf
    """From this step of an episode on, a step is taken to have no future."""
    ignores_reset: bool = False
    shares_rows: bool = False

    @cached_property
    def trace(self) -> Trace:
        steps = self.experience
        q = [[0.0] * steps.model.n_actions for _ in range(steps.model.n_states)]
        if self.shares_rows:
            q = q[:1] * len(q)
        td_errors, explored = [], []
        states = steps.states
        if self.ignores_reset:
            states = np.concatenate([states[:1], steps.next_states[:-1]])
        number = np.arange(len(steps)) - np.repeat(steps.episode_starts, steps.episode_lengths) + 1
        final = steps.terminated | (number >= self.final_from)
        columns = (states, steps.actions, steps.rewards, steps.next_states, final)
        rows = zip(*(column.tolist() for column in (*columns, self.alphas)), strict=True)
        for state, action, reward, next_state, terminated, alpha in rows:
            td_target = reward if terminated else reward + self.gamma * max(q[next_state])
            td_errors.append(td_target - q[state][action])
            explored.append(q[state][action] < max(q[state]) - _TIE)
            q[state][action] += alpha * td_errors[-1]
        return Trace(np.array(q), np.array(td_errors), np.array(explored, bool))

    def fault_in_alphas(self) -> Finding | None:
        """Only without one is there a trace."""
        if len(self.alphas) != len(self.experience):
            return _COUNT.found(f"It has {len(self.alphas)}, for {len(self.experience)} steps.")
        for step in np.flatnonzero(~((self.alphas >= 0) & (self.alphas <= 1))):
            return _RANGE.found(f"At step {step + 1} it is {self.alphas[step]:g}.")
        return None


def mismatch(world: World, max_steps: int, schedule: Schedule, q: Floats) -> Finding | None:
    """Why the table is not the one that these steps and alphas give, if it is not."""
    if fault := schedule.fault_in_alphas():
        return fault
    if schedule.trace.gives(q):
        return None
    if not np.isfinite(q).all():
        return common.VALUES_NOT_FINITE.found()
    matches = _matches(schedule, max_steps, q)
    return naming.name(matches, _wrong_entry(world, schedule, q))


def advice(case: Case, schedule: Schedule, quality: float) -> Iterator[Finding]:
    """For a run whose table is right."""
    if quality < common.GOOD or not schedule.trace.explored.any():
        mistake = episodes.missing_reset(schedule.experience)
        yield mistake or _shortfall(case, schedule).found(evidence=_choice(case, schedule))
    elif (share := schedule.trace.late_exploring) > MOSTLY_GREEDY:
        yield _RESTLESS.found(f"Of its last tenth of steps, {share:.0%} were not greedy.")


def _matches(schedule: Schedule, max_steps: int, q: Floats) -> Iterator[Finding]:
    for mistake, theirs in (
        (common.TRUNCATION_AS_TERMINAL, replace(schedule, final_from=max_steps)),
        (common.RESET_STATE_IGNORED, replace(schedule, ignores_reset=True)),
        (SHARED_ROWS, replace(schedule, shares_rows=True)),
    ):
        if theirs.trace.gives(q):
            yield mistake.found()
    for first in (1.0, *schedule.alphas[:1]):
        earlier = np.concatenate([[first], schedule.alphas])[:-1]
        if replace(schedule, alphas=earlier).trace.gives(q):
            yield _SHIFTED.found()
    for gamma in _USUAL_GAMMAS:
        if replace(schedule, gamma=gamma).trace.gives(q):
            yield common.WRONG_GAMMA.found(common.used(gamma, schedule.gamma))


def _shortfall(case: Case, schedule: Schedule) -> Mistake:
    steps = schedule.experience
    if len(steps) and not schedule.trace.explored.any():
        return _GREEDY
    if (
        len(steps)
        and case.yardstick.quality(_with_sound_alphas(schedule).argmax(axis=1)) >= common.GOOD
    ):
        slippery = (steps.model.probability.max(axis=2) < 1).any()
        return _NOISY if slippery and _last_tenth(schedule.alphas).mean() > _LARGE_ALPHA else _SLOW
    if len(steps) < case.parameters.budget / 2:
        return _EARLY
    return _SELDOM if _arrivals(steps) else _UNSEEN


def _with_sound_alphas(schedule: Schedule) -> Floats:
    """The table from the same steps, had alpha begun at 1 and halved over each pair's first ten."""
    steps, alphas = schedule.experience, []
    tries: Counter[tuple[int, int]] = Counter()
    for pair in zip(steps.states.tolist(), steps.actions.tolist(), strict=True):
        alphas.append(10 / (10 + tries[pair]))
        tries[pair] += 1
    return replace(schedule, alphas=np.array(alphas)).trace.q


def _arrivals(steps: Experience) -> int:
    """How many episodes had the ending that pays most."""
    model = steps.model
    best = model.reward.max(where=model.terminated & (model.probability > 0), initial=-np.inf)
    return int(np.count_nonzero(steps.terminated & (steps.rewards == best)))


def _choice(case: Case, schedule: Schedule) -> Evidence:
    """The first wrong choice on the likeliest course of the greedy policy."""
    world, steps, q = case.world, schedule.experience, schedule.trace.q
    model, solution = world.model, case.yardstick.solution
    state, optimal = int(model.start.argmax()), solution.optimal_actions()
    for _ in q:
        if not optimal[state, action := q[state].argmax()]:
            break
        state = int(model.next_state[state, action, model.probability[state, action].argmax()])
    rows = [("Arrivals at the best goal", f"{_arrivals(steps)} in {len(steps)} steps")]
    if not optimal[state, action]:
        rows.append(("First wrong choice", place(world, state)))
        for label, one in (("It takes", action), ("Better is", solution.policy[state])):
            learnt = f"tries {steps.counts[state, one].sum()}, valued at {q[state, one]:.3g}"
            worth = f"worth {solution.q[state, one]:.3g}"
            rows.append((label, f"{world.action_names[one]}: {learnt}, {worth}"))
    return tuple(rows)


def _wrong_entry(world: World, schedule: Schedule, q: Floats) -> Evidence:
    """Of the wrong entries, the one with the fewest updates, and its last."""
    steps, trace = schedule.experience, schedule.trace
    tries = np.where(Bounds(trace.q, trace.q).refuses(q), steps.counts.sum(axis=2), np.inf)
    state, action = divmod(int(tries.argmin()), q.shape[1])
    rows = [("State", place(world, state)), ("Action", world.action_names[action])]
    rows.append(("Updates", f"{tries[state, action]:.0f}"))
    for step in np.flatnonzero((steps.states == state) & (steps.actions == action))[-1:]:
        alpha, td_error = schedule.alphas[step], trace.td_errors[step]
        working = f"{trace.q[state, action] - alpha * td_error:.6g} + {alpha:.6g} * {td_error:.6g}"
        rows.append((f"The last, at step {step + 1}", working))
    expected, theirs = (f"{table[state, action]:.6g}" for table in (trace.q, q))
    return (*rows, ("Expected", expected), ("Yours", theirs))


def _last_tenth(column: np.ndarray) -> np.ndarray:
    return column[len(column) * 9 // 10 :]

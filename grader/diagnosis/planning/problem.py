"""What a planner is asked for, and which answers a correct one may give.

The common rules stop when no value changes by more than the tolerance, or by less still. One more
backup then changes no value by more than that, which is how values are judged. Such values lie
between the optimal values of two problems: with the tolerance taken from every reward, and with it
added. An action is accepted if its value in the second reaches the state's value in the first. That
holds for sweeps in place too, for a policy noted during the last sweep, and for policy iteration
that evaluates to within the tolerance.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from reference.backup import Backup, best
from reference.chain import Chain
from reference.evaluation import evaluate
from reference.matrices import DENSE_LIMIT
from reference.maze import Maze
from reference.model import Bools, Floats, Ints, Model, World
from reference.planning import Solution, solve

EXACT = 1e-5
"""The error, relative to the largest value, of a planner that works in float32."""
_ACTION_ROUNDING = 1e-6
_QUICK_SWEEPS, _SWEPT_ERROR = 250, 1e-8
"""Each sweep shrinks the error by gamma. This share of the largest value is far below rounding."""
_MARGIN = 2
"""Policy iteration may use its tolerance twice: to evaluate, and to keep a nearly best action."""
_LONGER_EPISODES = 4
"""Without a discount, how much longer than the optimal policy's a correct planner's may be."""


@dataclass(frozen=True, eq=False)
class Plan:
    """A planner's answer. It may lack any part."""

    values: Floats | None = None
    chosen: Bools | None = None
    """For each state, the actions that its policy may take: none if it leaves the state out."""
    q: Floats | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    """By default it asks for the optimal values and policy."""

    world: World
    tolerance: float
    policy: Floats | None = None
    """The policy to evaluate."""
    start: Floats | None = None
    """The values that the planner is given, in place of zeros."""
    sweeps: int | None = None
    """The exact number of sweeps, in place of the tolerance."""
    in_place: tuple[bool, ...] = (False, True)
    """The kinds of sweep that are accepted."""
    rounding: float = 2 * EXACT
    """An allowance on top of the tolerance, relative to the largest value."""
    maze: Maze | None = None
    """For a world in which a terminal state pays its reward on being left."""
    _swept: dict[bool, tuple[Floats, Floats]] = field(default_factory=dict, init=False)

    @property
    def model(self) -> Model:
        return self.world.model

    @cached_property
    def backup(self) -> Backup:
        return Backup.of(self.model, self.policy)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.model)

    @cached_property
    def limit(self) -> Floats:
        """The values that sweeps tend to."""
        return self.solution.values if self.policy is None else evaluate(self.model, self.policy)

    @cached_property
    def values(self) -> Floats:
        """The right answer, or one of them."""
        return self._last_two(self.in_place[0])[1] if self.sweeps else self.limit

    @cached_property
    def decisions(self) -> Bools:
        """Every state with a choice of actions, whether or not the start leads to it."""
        model = self.model
        terminal = model.terminated[:, 0, 0] if self.maze else model.absorbing
        return np.asarray(~terminal & (model.allowed.sum(axis=1) > 1))

    @cached_property
    def scale(self) -> float:
        return float(np.abs(self.values).max())

    def cleaned(self, values: Floats) -> Floats:
        """What a planner says of terminal states is ignored."""
        return np.where(self.model.absorbing, 0.0, values)

    def after_sweeps(self, backup: Backup, in_place: bool) -> Iterator[Floats]:
        return backup.sweeps(self._first_values, in_place)

    def are_close(self, first: Floats, second: Floats) -> bool:
        gap = np.abs(self.cleaned(first) - self.cleaned(second)).max()
        return bool(gap <= EXACT * np.abs(self.cleaned(second)).max() + 1e-12)

    def are_settled(self, values: Floats, backup: Backup) -> bool:
        """Whether one more sweep would change no value by more than the tolerance allows."""
        own = self.cleaned(values)
        allowed = _MARGIN * self.tolerance + self.rounding * np.abs(own).max()
        if (gamma := self.model.gamma) < 1:  # Terminal values that began at random only fade.
            left = np.nan_to_num(np.abs(values - own)).max()
            allowed += gamma * min(left, self.tolerance / (1 - gamma))
        change = self.cleaned(backup.value(own)) - own
        return bool(np.isfinite(own).all() and np.abs(change).max() <= allowed)

    def has_right_values(self, plan: Plan) -> bool:
        if plan.q is not None and self.start is not None:
            return not self.q_errors(plan.q, self.backup).any()
        if (values := plan.values) is None:
            return False
        if not self.sweeps:
            return self._have_converged(values)
        if any(self.are_close(values, self._last_two(one)[1]) for one in self.in_place):
            return True
        may_stop_sooner = self.start is None and self._have_converged(self.values)
        return may_stop_sooner and self._have_converged(values)

    def seen_in_last_sweep(self, state: int) -> Floats:
        """The values from which the right answer's last sweep backs up this state."""
        before, after = self._last_two(self.in_place[0])
        return np.where(self.in_place[0] & (np.arange(len(after)) < state), after, before)

    def q_errors(self, q: Floats, backup: Backup) -> Floats:
        """How far each entry is from what the backup makes of the given values; 0 if near."""
        assert self.start is not None
        right, counts = backup.q(self.start), self.model.allowed & ~self.model.absorbing[:, None]
        gap = np.where(counts, np.nan_to_num(np.abs(q - right), nan=np.inf), 0.0)
        return np.where(gap > EXACT * np.abs(right[counts]).max() + 1e-12, gap, 0.0)

    @cached_property
    def q(self) -> Floats:
        """The action values that a right policy is greedy for."""
        if self.sweeps:
            return self.backup.q(self.values if self.start is None else self.start)
        return self.solution.q

    @cached_property
    def accepted(self) -> Bools:
        allowed = self.model.allowed
        if self.start is not None:
            return greedy_actions(self.q, allowed, EXACT * self.scale)
        if self.sweeps:
            tables = itertools.chain.from_iterable(map(self._last_q_tables, self.in_place))
            found = [greedy_actions(q, allowed, EXACT * self.scale) for q in tables]
            if self._have_converged(self.values):
                found.append(self._nearly_optimal)
            return np.asarray(np.any(found, axis=0))
        return self._nearly_optimal

    def wrong_states(self, chosen: Bools) -> Ints:
        """Where the policy has no action, or one that is not accepted."""
        wrong = (chosen & ~self.accepted).any(axis=1) | ~chosen.any(axis=1)
        return np.flatnonzero(self.decisions & wrong)

    def share(self, chosen: Bools) -> float:
        """Of the states with an accepted action."""
        return round(1 - len(self.wrong_states(chosen)) / max(1, int(self.decisions.sum())), 9)

    def costliest_first(self, chosen: Bools) -> list[int]:
        """The wrong states, by how much value their action gives up."""
        wrong = self.wrong_states(chosen)
        q = self.q[wrong]
        regret = best(q, self.model.allowed[wrong]) + best(-q, chosen[wrong])
        return [int(state) for state in wrong[np.argsort(-regret, kind="stable")]]

    def best_constant(self) -> tuple[int, float]:
        """The action whose constant policy has the largest share, and that share.

        A random policy expects the mean of them all, so no blind policy does better.
        """
        shares = self.accepted[self.decisions].mean(axis=0)
        return int(shares.argmax()), float(shares.max())

    @property
    def _first_values(self) -> Floats:
        return np.zeros(self.model.n_states) if self.start is None else self.start

    def _have_converged(self, values: Floats) -> bool:
        """Without a discount, a loop that pays nothing is settled at any value."""
        if not np.isfinite(self.limit).all() or not self.are_settled(values, self.backup):
            return False
        error = np.abs(self.cleaned(values) - self.limit).max()
        return self.model.gamma < 1 or bool(error <= _MARGIN * self._undiscounted_error)

    @cached_property
    def _undiscounted_error(self) -> float:
        """The error of one backup adds up over the steps of an episode."""
        policy = self.solution.policy if self.policy is None else self.policy
        lengths = Chain.of(self.model, policy).total(np.ones(self.model.n_states), gamma=1.0)
        steps = _LONGER_EPISODES * lengths[np.isfinite(lengths)].max(initial=1.0)
        return float(steps * (self.tolerance + self.rounding * np.abs(self.limit).max()))

    @cached_property
    def _nearly_optimal(self) -> Bools:
        model = self.model
        if model.gamma == 1:
            return greedy_actions(self.solution.q, model.allowed, self._undiscounted_error)
        extra = 0.0 if self.maze else self.tolerance + self.rounding * np.abs(self.limit).max()
        shift = self.tolerance + extra
        low, high = (_optimal_q(replace(model, reward=model.reward + s * shift)) for s in (-1, 1))
        least = low.max(axis=1, keepdims=True)
        return np.asarray(high >= least - _ACTION_ROUNDING * np.abs(least).max())

    def _last_two(self, in_place: bool) -> tuple[Floats, Floats]:
        """The values before and after the last sweep."""
        if in_place not in self._swept:
            sweeps = itertools.islice(self.after_sweeps(self.backup, in_place), self.sweeps)
            before = after = self._first_values
            for values in sweeps:
                before, after = after, values
            self._swept[in_place] = before, after
        return self._swept[in_place]

    def _last_q_tables(self, in_place: bool) -> tuple[Floats, Floats]:
        """A policy may be read from the last values, or be noted during the last sweep."""
        (before, after), backup = self._last_two(in_place), self.backup
        swept = in_place & (backup.next_state < np.arange(len(after))[:, None, None])
        seen = np.where(swept, after[backup.next_state], before[backup.next_state])
        return backup.q(after), backup.reward + (backup.weight * seen).sum(axis=2)


@functools.lru_cache(maxsize=256)
def problem_of(maze: Maze, gamma: float, epsilon: float) -> Problem:
    """Shared by a whole class, and with it all that it has worked out."""
    return Problem(replace(maze, gamma=gamma).world("exit"), epsilon, maze=maze)


def loosest_threshold(epsilon: float, gamma: float) -> float:
    """The textbook's threshold, epsilon (1 - gamma) / gamma, is the looser one below gamma 0.5."""
    return epsilon * max(1, (1 - gamma) / gamma)


def _optimal_q(model: Model) -> Floats:
    """For a large model, a few hundred sweeps take less time than importing the sparse solver."""
    if model.n_states <= DENSE_LIMIT or model.gamma**_QUICK_SWEEPS > _SWEPT_ERROR:
        return solve(model).q
    backup, values = Backup.of(model), np.zeros(model.n_states)
    tables = ("reward", "weight", "next_state", "allowed")
    by_column: dict[str, Any] = {name: np.asfortranarray(getattr(backup, name)) for name in tables}
    backup = replace(backup, **by_column)  # Its sweeps then run along contiguous memory.
    for _ in range(1 + int(math.log(_SWEPT_ERROR, max(model.gamma, 0.1)))):
        values = backup.value(values)
    return np.where(model.allowed, backup.q(values), -np.inf)


def greedy_actions(q: Floats, allowed: Bools, slack: float = 0.0) -> Bools:
    top = best(q, allowed)[:, None]
    return np.asarray(allowed & (q >= top - slack - 1e-12 * np.abs(top).max()))


def as_choices(policy: Ints, n_actions: int) -> Bools:
    """A missing action, which is negative, gives an empty row."""
    return np.asarray(policy[:, None] == np.arange(n_actions))

"""Which actions a correct planner may return, given the epsilon at which it stops.

The common rules stop when no value changes by more than epsilon, or by less still. The values then
have a Bellman residual of at most epsilon, so they lie between the optimal values of two problems:
with epsilon taken from every reward, and with epsilon added to it. An action is accepted if its
value in the second reaches the state's value in the first. That holds for sweeps in place too, for
a policy noted during the last sweep, and for policy iteration that evaluates to within epsilon.
"""

import functools
from dataclasses import dataclass, replace

import numpy as np

from grader.cases.quality import MISSING
from reference.maze import Maze
from reference.model import Bools, Floats, Ints, Model
from reference.planning import Solution, solve

_ROUNDING = 1e-6
"""Of the largest value. It covers a planner that works in float32."""


@dataclass(frozen=True)
class Problem:
    """A maze, with the discount and the precision that a planner is held to."""

    maze: Maze
    gamma: float
    epsilon: float

    @functools.cached_property
    def model(self) -> Model:
        return replace(self.maze.model("exit"), gamma=self.gamma)

    @functools.cached_property
    def solution(self) -> Solution:
        return solve(self.model)

    @functools.cached_property
    def decisions(self) -> Bools:
        """Every state but the terminals, whether or not the start leads to it."""
        return np.asarray(~self.model.terminated[:, 0, 0])

    @functools.cached_property
    def accepted(self) -> Bools:
        return self.accepted_in(self.model)

    def accepted_in(self, model: Model) -> Bools:
        """The actions that a planner with this epsilon may return for another model."""
        shifted = (replace(model, reward=model.reward + s * self.epsilon) for s in (-1, 1))
        low, high = map(solve, shifted)
        return np.asarray(high.q >= low.values[:, None] - _ROUNDING * np.abs(low.values).max())

    def wrong_states(self, policy: Ints, accepted: Bools | None = None) -> Ints:
        """Where the policy has no action, or one that is not accepted."""
        table = self.accepted if accepted is None else accepted
        right = table[np.arange(len(policy)), policy] & (policy != MISSING)
        return np.flatnonzero(self.decisions & ~right)

    def share(self, policy: Ints) -> float:
        """Of the states with an accepted action."""
        return round(1 - len(self.wrong_states(policy)) / int(self.decisions.sum()), 9)

    def costliest_first(self, policy: Ints) -> list[int]:
        """The wrong states, by how much value their action gives up."""
        wrong, q = self.wrong_states(policy), self.solution.q
        regret = q[wrong].max(axis=1) - q[wrong, policy[wrong]]
        return [int(state) for state in wrong[np.argsort(-regret, kind="stable")]]

    def best_constant(self) -> tuple[int, float]:
        """The action whose constant policy has the largest share, and that share.

        A random policy expects the mean of the four, so no blind policy does better.
        """
        shares = self.accepted[self.decisions].mean(axis=0)
        return int(shares.argmax()), float(shares.max())


@functools.lru_cache(maxsize=256)
def problem_of(maze: Maze, gamma: float, epsilon: float) -> Problem:
    """Shared by a whole class, and with it all that it has worked out."""
    return Problem(maze, gamma, epsilon)


def greedy_actions(q: Floats, slack: float = 0.0) -> Bools:
    return np.asarray(q >= q.max(axis=1, keepdims=True) - slack - 1e-12 * np.abs(q).max())

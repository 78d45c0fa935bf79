"""How good a policy is, computed exactly.

    quality = 1 - (optimal return - policy's return) / (expected sum of |reward| when optimal)

Unlike a share of the optimal return, this is defined when that return is zero or negative.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from grader.cases import effort
from reference.evaluation import expected_length, reachable, start_return
from reference.model import Bools, Floats, Ints, Model, World
from reference.planning import solve

MISSING = -1
"""In a policy, a state that has no action. It acts uniformly at random."""

_MIN_HORIZON = 100
_HORIZON_FACTOR = 10
_DIGITS = 9
"""Past this, machines differ in their rounding, and a grade must not."""

Policy = Sequence[int] | Ints | Floats


class Yardstick:
    """A world's optimum, against which policies are measured. May raise `DivergenceError`."""

    def __init__(self, world: World, horizon: int | None = None) -> None:
        self.world, self.model = world, world.model
        effort.spend_on_solving(self.model.n_states)
        self.solution = solve(self.model)
        self.length = expected_length(self.model, self.solution.policy)
        usual = _HORIZON_FACTOR * self.length if math.isfinite(self.length) else 0
        self.horizon = horizon or max(_MIN_HORIZON, math.ceil(round(usual, _DIGITS - 3)))
        self.optimal_return = self.return_of(self.solution.policy)
        self.scale = self._total(self.paying(np.abs(self.model.reward)), self.solution.policy)

    def greedy_quality(self, q: Floats) -> float:
        """Tied actions share their chance, so an empty table is worth what acting at random is."""
        best = q == q.max(axis=1, keepdims=True)
        return self.quality(best / best.sum(axis=1, keepdims=True))

    def quality(self, policy: Policy) -> float:
        """At most 1. `policy` has an action, or a row of probabilities, for each state."""
        return self.quality_of_return(self.return_of(policy))

    def quality_of_return(self, value: float) -> float:
        return min(1.0, round(1 - (self.optimal_return - value) / self.scale, _DIGITS))

    def return_of(self, policy: Policy) -> float:
        return self._total(self.model, policy)

    def chance_of(self, symbol: str, policy: Policy) -> float:
        """How likely the policy is to end on a cell marked `symbol`."""
        return self._total(replace(self.paying(self.ends_on(symbol)), gamma=1.0), policy)

    def ends_on(self, symbol: str) -> Bools:
        """The outcomes that end an episode on a cell marked `symbol`."""
        return np.asarray(self.model.terminated & (self.symbols == symbol)[self.model.next_state])

    def paying(self, reward: Floats | Bools) -> Model:
        """The same world with other rewards."""
        return replace(self.model, reward=reward.astype(float))

    def completed(self, policy: Policy) -> Ints | Floats:
        """The policy in a form that `reference` takes, with missing states acting at random."""
        actions = np.asarray(policy)
        if actions.ndim == 2 or (actions != MISSING).all():
            return actions
        chosen = np.where(
            (actions == MISSING)[:, None],
            self.model.allowed,
            actions[:, None] == np.arange(self.model.n_actions),
        )
        return np.asarray(chosen / chosen.sum(axis=1, keepdims=True))

    @cached_property
    def symbols(self) -> np.ndarray:
        """The layout's character for each state; blank in a world that is no grid."""
        layout, cells = self.world.layout, self.world.cells
        if layout is None or cells is None:
            return np.full(self.model.n_states, " ")
        return np.array([layout[row][column] for row, column in cells])

    @cached_property
    def decisions(self) -> Bools:
        """The states that an agent can reach and in which its action matters."""
        return reachable(self.model) & ~np.isin(self.symbols, ("G", "D"))

    def _total(self, model: Model, policy: Policy) -> float:
        effort.spend_on_evaluating(model.n_states, self.horizon)
        return start_return(model, self.completed(policy), self.horizon)

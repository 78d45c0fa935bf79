"""The Bellman backup as textbooks sweep it. `planning` finds the same values faster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from reference.model import Bools, Floats, Ints, Model

States = int | slice
_ALL = slice(None)


def best(q: Floats, allowed: Bools) -> Floats:
    return np.asarray(np.where(allowed, q, -np.inf).max(axis=-1))


@dataclass(frozen=True, eq=False)
class Backup:
    """q(s, a) = reward(s, a) + the sum over its outcomes of weight * v(next_state).

    A state's new value is the mean of its q under `policy`, or without one, what `pick` chooses.
    """

    reward: Floats
    weight: Floats
    """Gamma times the outcome's probability, and 0 where the episode ends."""
    next_state: Ints
    allowed: Bools
    policy: Floats | None = None
    pick: Callable[[Floats, Bools], Floats] = best

    @classmethod
    def of(cls, model: Model, policy: Floats | None = None) -> Self:
        weight = model.gamma * model.continuing
        return cls(model.expected_reward, weight, model.next_state, model.allowed, policy)

    def q(self, values: Floats, states: States = _ALL) -> Floats:
        future = np.einsum("...o,...o", self.weight[states], values[self.next_state[states]])
        return np.asarray(self.reward[states] + future)

    def value(self, values: Floats, states: States = _ALL) -> Floats:
        return self.state_values(self.q(values, states), states)

    def state_values(self, q: Floats, states: States = _ALL) -> Floats:
        if self.policy is None:
            return self.pick(q, self.allowed[states])
        return np.asarray((self.policy[states] * q).sum(axis=-1))

    def sweeps(self, values: Floats, in_place: bool = False) -> Iterator[Floats]:
        """The values after each sweep. In place, a state sees the new values of earlier ones."""
        while True:
            if in_place:
                values = values.copy()
                for state in range(len(values)):
                    values[state] = self.value(values, state)
            else:
                values = self.value(values)
            yield values

"""Every step that an agent took, as the parent replayed it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reference.model import Bools, Floats, Ints, Model


@dataclass(frozen=True, eq=False)
class Experience:
    """The arrays have one entry for each step, unless they say otherwise."""

    model: Model
    outcomes: NDArray[np.intc]
    """Flat indices into the model's (state, action, outcome) arrays."""
    resets: NDArray[np.intc]
    """For each reset, how many steps had been taken."""
    jumps: int = 0
    """How many of the resets chose their own state."""

    def __len__(self) -> int:
        return len(self.outcomes)

    @cached_property
    def states(self) -> NDArray[np.intc]:
        return np.asarray(self.outcomes // self.model.next_state[0].size)

    @cached_property
    def actions(self) -> NDArray[np.intc]:
        return np.asarray(self.outcomes // self.model.next_state.shape[2] % self.model.n_actions)

    @cached_property
    def next_states(self) -> Ints:
        return self.model.next_state.take(self.outcomes)

    @cached_property
    def rewards(self) -> Floats:
        return self.model.reward.take(self.outcomes)

    @cached_property
    def terminated(self) -> Bools:
        return self.model.terminated.take(self.outcomes)

    @cached_property
    def episode_starts(self) -> NDArray[np.intc]:
        """The first step of each episode that has one."""
        return self.resets[np.diff(self.resets, append=len(self)) > 0]

    @cached_property
    def episode_lengths(self) -> Ints:
        return np.diff(self.episode_starts, append=len(self))

    @cached_property
    def episode_returns(self) -> Floats:
        """Undiscounted."""
        return np.add.reduceat(self.rewards, self.episode_starts) if len(self) else np.zeros(0)

    @cached_property
    def counts(self) -> Ints:
        """How often each (state, action, outcome) happened."""
        shape = self.model.next_state
        return np.bincount(self.outcomes, minlength=shape.size).reshape(shape.shape)

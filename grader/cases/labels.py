"""What the student's code sees in place of the numbers of states and actions."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reference.model import World

EXIT = "exit"
StateForm = Literal["numbers", "row-column", "x-y"]


@dataclass(frozen=True)
class Labels:
    """By default, a world keeps its own."""

    states: StateForm | None = None
    actions: tuple[str, ...] | None = None
    exits: bool = False
    """Whether a goal or a danger offers one action, `exit`, which pays and ends the episode."""

    def applied_to(self, world: World) -> World:
        """Raises ValueError if they do not fit. With `exits`, the world's convention is "exit"."""
        if self.states:
            world = replace(world, states=_states(world, self.states))
        if self.actions:
            if len(self.actions) != len(world.action_names):
                names = ", ".join(world.action_names)
                raise ValueError(f"actions needs one name for each of these, in order: {names}")
            world = replace(world, actions=self.actions)
        return _with_exits(world) if self.exits else world


def _states(world: World, form: StateForm) -> tuple[Hashable, ...] | None:
    if form == "numbers":
        return None
    if world.layout is None or world.cells is None:
        raise ValueError(f'states = "{form}" needs a world that is a grid')
    if form == "row-column":
        return world.cells
    return tuple((column, len(world.layout) - 1 - row) for row, column in world.cells)


def _with_exits(world: World) -> World:
    """The new action is a copy of the first, which already pays and ends in a terminal cell."""
    model = world.model
    columns = [*range(model.n_actions), 0]
    terminal = model.terminated[:, 0, 0]
    extended = replace(
        model,
        next_state=model.next_state[:, columns],
        probability=model.probability[:, columns],
        reward=model.reward[:, columns],
        terminated=model.terminated[:, columns],
        allowed=terminal[:, None] == (np.arange(len(columns)) == model.n_actions),
    )
    names = (*world.action_names, EXIT)
    actions = (*(world.actions or world.action_names), EXIT)
    return replace(world, model=extended, action_names=names, actions=actions)

"""Tells a child how a world's states and actions look. `inside.drivers.space` reads it."""

import functools
from typing import Any

import numpy as np

from reference.model import World


@functools.lru_cache(maxsize=64)
def space_of(world: World) -> dict[str, Any]:
    """For `setup["space"]`."""
    model = world.model
    offered = None if model.allowed.all() else [np.flatnonzero(r).tolist() for r in model.allowed]
    sizes = {"n_states": model.n_states, "n_actions": model.n_actions}
    return sizes | {"states": world.states, "actions": world.actions, "offered": offered}

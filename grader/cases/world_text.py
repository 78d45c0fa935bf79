"""A world as JSON text, which is how one of the instructor's own travels and is copied."""

import json

from grader.inside.wire import MAX_ACTIONS
from reference.model import Model, World
from reference.tables import label

_DESCRIPTION = ("action_names", "layout", "cells", "states", "actions")


def as_text(world: World) -> str:
    model = world.model
    if max(model.next_state.shape[1:]) > MAX_ACTIONS:
        raise ValueError(f"a world has at most {MAX_ACTIONS} actions, and as many outcomes of each")
    described = {name: label(getattr(world, name)) for name in _DESCRIPTION}
    numbers = {"gamma": model.gamma, "start": model.start.tolist(), "P": model.table()}
    return json.dumps({"format": 1} | described | numbers, separators=(",", ":"))


def from_text(text: str) -> World:
    """Raises ValueError for a text that `as_text` did not write."""
    try:
        data = json.loads(text)
        model = Model.from_table(data["P"], data["start"], data["gamma"])
        return World(model, **{name: label(data[name]) for name in _DESCRIPTION})  # type: ignore[arg-type]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"it is not a world as the grader writes them ({error})") from error

"""The figures that several interfaces share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.case import Case
from grader.figures import Figure, GridFigure, Panel
from grader.quality import MISSING
from grader.sandbox.experience import Experience


def policies(case: Case, policy: Sequence[int]) -> Figure:
    """The agent's policy beside the optimal one."""
    optimal = [np.flatnonzero(row).tolist() for row in case.yardstick.solution.optimal_actions()]
    theirs = [[] if action == MISSING else [action] for action in policy]
    panels = [Panel("Your policy", arrows=theirs), Panel("Optimal policy", arrows=optimal)]
    return GridFigure("Policy", "", case.world, panels)


def experience_data(experience: Experience) -> dict[str, Any]:
    """What `experience` draws from, small enough to keep in a record."""
    return {"visits": experience.counts.sum(axis=(1, 2)).tolist()}


def experience(case: Case, data: dict[str, Any]) -> list[Figure]:
    """Where the agent spent its steps."""
    panel = Panel("Steps taken", values=data["visits"], scale="count")
    return [GridFigure("Exploration", "", case.world, [panel])]

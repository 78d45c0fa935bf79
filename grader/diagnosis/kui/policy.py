"""A policy as the KUI drivers send it, and the faults of form that it can have."""

from typing import Annotated

import numpy as np
from pydantic import Field

from grader.cases.quality import MISSING
from grader.core.records import Finding, Frozen
from grader.findings.naming import Mistake
from reference.model import Bools, Ints

Actions = list[Annotated[int, Field(ge=-2, le=3)]]
"""For each state. -1 is a missing state, and -2 a value that is no action."""

SWAPPED = Mistake(
    "swapped-coordinates",
    "The keys of your policy have their two coordinates the wrong way round.",
    "`State(r, c)` is row, then column. In the older package, `(x, y)` is column, then row.",
)
_MISSING_STATES = Mistake(
    "missing-states",
    "Your policy has no action for some states.",
    "Give an action to every state that is not terminal, even one that was never visited.",
)


class CellPolicy(Frozen):
    actions: Actions
    swapped: Actions
    """What the policy says if each key's two coordinates change places."""
    oddity: str
    """The first value that is no action."""

    def problem(self, decisions: Bools) -> str | None:
        """Why it is no policy for the states in which an action matters, if it is none."""
        if not len(self.actions) == len(self.swapped) == len(decisions):
            return "Your policy has the wrong number of states."
        return self.oddity if (np.array(self.actions)[decisions] < MISSING).any() else None

    def policy(self, decisions: Bools, swapped: bool = False) -> Ints:
        """With action 0 wherever no action matters."""
        actions = np.maximum(self.swapped if swapped else self.actions, MISSING)
        return np.where(decisions, actions, 0)


def missing_states(policy: Ints) -> list[Finding]:
    missing = np.count_nonzero(policy == MISSING)
    return [_MISSING_STATES.found(f"States without an action: {missing}.")] if missing else []

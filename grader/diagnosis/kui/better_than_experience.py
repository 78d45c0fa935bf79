"""Flags a policy that knows more than the learner's recorded steps could have taught it."""

import math
from dataclasses import replace

import numpy as np

from grader.cases.quality import MISSING, Yardstick
from grader.core.records import Finding
from grader.diagnosis.kui.training import goals_reached
from grader.findings.naming import Mistake
from grader.sandbox.experience import Experience
from reference.evaluation import occupancy
from reference.model import Ints

_LUCKY_STEPS = 3
_LUCK = 1e-5

_BETTER = Mistake(
    "better-than-experience",
    "The policy is better than the steps that the agent took can explain.",
    "The code may plan on the maze's layout, or have the answer written into it. Read the code "
    "before you act on this.",
)


def flags(yardstick: Yardstick, experience: Experience, policy: Ints) -> list[Finding]:
    """For staff: whether a good policy knows what the agent never tried."""
    tries = experience.counts.sum(axis=2)
    reason = (
        ("" if goals_reached(yardstick, experience) else "No episode ended at a goal.")
        or _untried_route(yardstick, tries, policy)
        or _right_unseen(yardstick, tries, policy)
    )
    finding = _BETTER.found(f"{reason} Steps taken: {len(experience):,}.")
    return [finding.but(staff_only=True)] if reason else []


def _untried_route(yardstick: Yardstick, tries: Ints, policy: Ints) -> str:
    chosen = tries[np.arange(len(policy)), policy]
    untried = yardstick.decisions & (policy != MISSING) & (chosen == 0)
    if untried.sum() <= _LUCKY_STEPS:
        return ""
    undiscounted = replace(yardstick.model, gamma=1.0)
    visits = occupancy(undiscounted, yardstick.completed(policy), yardstick.horizon)
    count = np.count_nonzero(untried & (visits > 0.5))
    reason = f"The policy's route has {count} moves that the agent never tried."
    return reason if count > _LUCKY_STEPS else ""


def _right_unseen(yardstick: Yardstick, tries: Ints, policy: Ints) -> str:
    unseen = yardstick.decisions & (tries.sum(axis=1) == 0)
    if not unseen.any():
        return ""
    # A planner that ignores slips is often a little off, so half a step's cost is forgiven.
    near = yardstick.solution.optimal_actions(0.5 * yardstick.scale / (2 * yardstick.length))
    near, chosen = near[unseen], policy[unseen]
    right = np.count_nonzero(near[np.arange(len(chosen)), chosen] & (chosen != MISSING))
    guessing = max(0.5, float(near.mean(axis=0).max()))
    if _surprise(int(right), len(chosen), guessing) < -math.log(_LUCK):
        return ""
    return f"The policy is right in {right} of the {len(chosen)} cells where the agent never acted."


def _surprise(hits: int, tries: int, chance: float) -> float:
    """At most minus the logarithm of the chance of so many hits or more: Chernoff's bound."""
    if hits <= chance * tries:
        return 0.0
    sides = ((hits, chance), (tries - hits, 1 - chance))
    return sum(count * math.log(count / (tries * share)) for count, share in sides if count)

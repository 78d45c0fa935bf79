"""What a learner's recorded steps say about its policy. Nothing here rests on the child's word."""

import math
from dataclasses import replace

import numpy as np

from grader.cases.quality import MISSING, Yardstick
from grader.core.records import Finding
from grader.findings.common import GOOD
from grader.findings.naming import Mistake
from grader.replay.episodes import PAST_THE_END
from grader.sandbox.experience import Experience
from reference.evaluation import occupancy
from reference.model import Ints, Model
from reference.planning import solve

_PLANNING_GAMMA = 0.999
"""Below 1, because a loop that was never seen to end must still have a value."""
_AMPLE_STEPS = 40_000
"""Most of what the first attempt's clock allows."""
_AMPLE_STEPS_A_STATE = 400
_PLANNERS_ADVANTAGE = 10
"""Planning on counts needs several times fewer steps than Q-learning does."""
_HABIT = 0.95
"""A share of steps. An epsilon of 0.1 spends at most 0.925 on the favourite action."""
_ENDINGS_A_RESET = 4
"""One more step after each ending, which does no harm, can end the episode a second time."""
_LUCKY_STEPS = 3
_LUCK = 1e-5

NO_STEPS = Mistake(
    "took-no-steps",
    "It returned a policy without taking a single step.",
    "Learn from the `env` that you are given: reset it, step it, and update after each step.",
)
NEVER_REACHED_GOAL = Mistake(
    "never-reached-goal",
    "No episode ended at a goal, so it never saw the goal's reward.",
    "Explore more, allow longer episodes or train for longer. Play on until `done` is true.",
)
EXPLORED_TOO_LITTLE = Mistake(
    "explored-too-little",
    "It kept to the same few moves, and tried the others too seldom to find the best route.",
    "Take random actions more often or for longer, or start episodes in other places.",
    context="kui",
)
NO_RESET = PAST_THE_END.reworded("kui", hint="Call `reset` whenever `done` is true.")
STOPPED_TOO_EARLY = Mistake(
    "stopped-too-early",
    "It stopped after too few steps for a maze of this size.",
    "Train until the time is nearly up, and keep each step cheap. A large maze needs many.",
    context="kui",
)
ENOUGH = Mistake(
    "experience-was-enough",
    "Its own experience was enough for a good policy, so the fault is in the update or in "
    "reading off the policy.",
    "Check the target of the update and the choice of the best action. If both are right, let "
    "the learning rate fall over time, so that the last few slips do not decide the policy.",
)


def shortfall(yardstick: Yardstick, experience: Experience, rule_is_right: bool) -> Finding:
    """Why a policy learnt from these steps, one at least, fell short."""
    model, steps = experience.model, len(experience)
    taken = f"Steps taken: {steps:,}."
    endings = experience.counts[model.terminated].sum()
    if endings > _ENDINGS_A_RESET * (len(experience.resets) + 1):  # The older package allows it.
        return NO_RESET.found(f"Episodes ended: {endings:,}. Resets: {len(experience.resets):,}.")
    if not goals_reached(yardstick, experience):
        return NEVER_REACHED_GOAL.found(taken)
    tries = experience.counts.sum(axis=2)[yardstick.decisions]
    if (habit := tries.max(axis=1).sum() / max(1, tries.sum())) > _HABIT and steps > tries.size:
        return EXPLORED_TOO_LITTLE.found(f"{habit:.0%} of its steps took the cell's usual action.")
    if steps >= min(_AMPLE_STEPS, _AMPLE_STEPS_A_STATE * model.n_states):
        counts, otherwise = experience.counts, EXPLORED_TOO_LITTLE
    elif rule_is_right:
        return STOPPED_TOO_EARLY.found(taken)
    else:
        first = replace(experience, outcomes=experience.outcomes[: steps // _PLANNERS_ADVANTAGE])
        counts, otherwise = first.counts, STOPPED_TOO_EARLY
    if (quality := yardstick.quality(solve(counted_model(model, counts)).policy)) >= GOOD:
        planned = f"Planning on its first {counts.sum():,} steps gives a quality of {quality:.2f}."
        return ENOUGH.found(planned)
    return otherwise.found(f"{taken} Moves never tried: {(tries == 0).sum()} of {tries.size}.")


def goals_reached(yardstick: Yardstick, experience: Experience) -> int:
    model = experience.model
    at_goal = model.terminated & (yardstick.symbols == "G")[model.next_state]
    return int(experience.counts[at_goal].sum())


def counted_model(model: Model, counts: Ints) -> Model:
    """The likeliest model, given how often each outcome of `model` was seen.

    Unlike in `reference.estimate_model`, an untried action is worse than any tried one, so the
    best policy rests on experience alone.
    """
    gamma, tries = min(model.gamma, _PLANNING_GAMMA), counts.sum(axis=2, keepdims=True)
    worst = -2 * np.abs(model.reward).max() / (1 - gamma)
    return replace(
        model,
        probability=np.where(tries > 0, counts / np.maximum(tries, 1), model.probability),
        reward=np.where(tries > 0, model.reward, worst),
        terminated=model.terminated | (tries == 0),
        gamma=gamma,
    )


def unsupported(yardstick: Yardstick, experience: Experience, policy: Ints) -> list[Finding]:
    """For staff: whether a good policy knows what the agent never tried."""
    tries = experience.counts.sum(axis=2)
    reason = (
        ("" if goals_reached(yardstick, experience) else "No episode ended at a goal.")
        or _untried_route(yardstick, tries, policy)
        or _right_unseen(yardstick, tries, policy)
    )
    finding = Finding(
        code="better-than-experience",
        message="The policy is better than its experience supports.",
        hint="It may plan on the layout or hold the answer. Read the code before acting on this.",
        detail=f"{reason} Steps taken: {len(experience):,}.",
        staff_only=True,
    )
    return [finding] if reason else []


def _untried_route(yardstick: Yardstick, tries: Ints, policy: Ints) -> str:
    chosen = tries[np.arange(len(policy)), policy]
    untried = yardstick.decisions & (policy != MISSING) & (chosen == 0)
    if untried.sum() <= _LUCKY_STEPS:
        return ""
    undiscounted = replace(yardstick.model, gamma=1.0)
    visits = occupancy(undiscounted, yardstick.completed(policy), yardstick.horizon)
    count = np.count_nonzero(untried & (visits > 0.5))
    return f"Its route has {count} moves that it never tried." if count > _LUCKY_STEPS else ""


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
    return f"It is right in {right} of the {len(chosen)} cells in which it never acted."


def _surprise(hits: int, tries: int, chance: float) -> float:
    """At most minus the logarithm of the chance of so many hits or more: Chernoff's bound."""
    if hits <= chance * tries:
        return 0.0
    sides = ((hits, chance), (tries - hits, 1 - chance))
    return sum(count * math.log(count / (tries * share)) for count, share in sides if count)

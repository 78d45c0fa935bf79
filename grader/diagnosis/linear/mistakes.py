"""The typical mistakes of gradient Monte Carlo and approximate Q-learning, as changes of rule."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import nan
from typing import NamedTuple

import numpy as np

from grader.diagnosis.linear.replay import Descent, Moment, Rule, Target
from grader.findings import common
from grader.findings.naming import Mistake
from reference.linear import discounted_returns, sgd_step
from reference.model import Floats

_USUAL_ALPHAS = (0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


class Suspect(NamedTuple):
    mistake: Mistake
    rule: Rule
    detail: str = ""


def monte_carlo_target(now: Moment) -> float:
    return discounted_returns(_rewards(now)[now.t :], now.gamma)[0]


def q_target(now: Moment) -> float:
    return _bootstrapped(now, max(now.q(now.step.next_state)))


def _bootstrapped(now: Moment, future: float) -> float:
    return now.step.reward + (0.0 if now.step.terminated else now.gamma * future)


def _rewards(now: Moment) -> list[float]:
    return [step.reward for step in now.steps]


def _one_weight_at_a_time(weights: Floats, features: Floats, target: float, alpha: float) -> Floats:
    weights = weights.copy()
    for index in np.flatnonzero(features):
        weights[index] = sgd_step(weights, features, target, alpha)[index]
    return weights


def _sarsa_target(guesses: tuple[int, ...], now: Moment) -> float:
    """The action that follows a truncation is never taken, so each early one has a guess."""
    if now.t + 1 < len(now.steps):
        return _bootstrapped(now, now.q(now.step.next_state)[now.steps[now.t + 1].action])
    known = now.episode < len(guesses)
    return _bootstrapped(now, now.q(now.step.next_state)[guesses[now.episode]] if known else nan)


def _first_visit_target(now: Moment) -> float | None:
    again = any(step.state == now.step.state for step in now.steps[: now.t])
    return None if again else monte_carlo_target(now)


_DESCENTS: dict[Mistake, Descent] = {
    common.NEVER_UPDATED: lambda w, f, target, alpha: w,
    common.SIGN_ERROR: lambda w, f, target, alpha: sgd_step(w, f, target, -alpha),
    Mistake(
        "feature-factor-missing",
        "Every weight moves by the same amount, whatever its feature is.",
        "How much does the estimate depend on a weight whose feature is 0?",
    ): lambda w, f, target, alpha: w + alpha * (target - w @ f),
    common.OLD_VALUE_NOT_SUBTRACTED: lambda w, f, target, alpha: w + alpha * target * f,
    Mistake(
        "error-recomputed-per-weight",
        "The error is computed again for each weight, after the earlier ones have moved.",
        "One step has one error, which all the weights share.",
    ): _one_weight_at_a_time,
    Mistake(
        "weights-blended-like-a-table",
        "The weights are shrunk and blended with the target, as a table's entry would be.",
        "A weight is not a value. Which quantity should come closer to the target?",
    ): lambda w, f, target, alpha: (1 - alpha) * w + alpha * target * f,
    Mistake(
        "weight-as-gradient",
        "Each step is scaled by the weight instead of by its feature, so zeros never move.",
        "Differentiate the estimate with respect to one weight.",
    ): lambda w, f, target, alpha: w + alpha * (target - w @ f) * w,
    Mistake(
        "integer-weights",
        "The weights are whole numbers, so small steps are lost.",
        "Look at the type of the array that holds them.",
    ): lambda w, f, target, alpha: np.trunc(sgd_step(w, f, target, alpha)),
}


_MONTE_CARLO_TARGETS: dict[Mistake, Target] = {
    Mistake(
        "td-instead-of-monte-carlo",
        "The target rests on the next state's estimate, as in TD(0), not on the actual return.",
        "Monte Carlo waits for the episode's end, and uses the rewards that really came.",
    ): q_target,
    Mistake(
        "whole-episode-return",
        "Every step has the return of the whole episode as its target.",
        "Rewards that came before a visit are no part of its return.",
    ): lambda now: monte_carlo_target(now._replace(t=0)),
    Mistake(
        "return-misses-first-reward",
        "The return of a visit leaves out the reward of its own step.",
        "Check which reward you pair with which state. The last state's return is not 0.",
    ): lambda now: discounted_returns([*_rewards(now), 0.0], now.gamma)[now.t + 1],
    Mistake(
        "discount-from-episode-start",
        "Rewards are discounted from the start of the episode, not from the visit.",
        "The first reward after a visit counts in full, however late the visit is.",
    ): lambda now: now.gamma**now.t * monte_carlo_target(now),
    Mistake(
        "first-visit-only",
        "Only the first visit to a state in each episode makes an update.",
        "The task asks for an update at every step.",
    ): _first_visit_target,
}

_Q_TARGETS: dict[Mistake, Target] = {
    common.MAX_OVER_CURRENT_STATE: lambda now: _bootstrapped(now, max(now.q(now.step.state))),
    common.MIN_INSTEAD_OF_MAX: lambda now: _bootstrapped(now, min(now.q(now.step.next_state))),
    common.ARGMAX_INSTEAD_OF_MAX: lambda now: _bootstrapped(
        now, int(np.argmax(now.q(now.step.next_state)))
    ),
    common.MISPLACED_BRACKET: lambda now: (
        q_target(now) + (1 - now.gamma) * now.q(now.step.state)[now.step.action]
    ),
    common.MAX_CLIPPED_AT_ZERO: lambda now: _bootstrapped(
        now, max(0.0, *now.q(now.step.next_state))
    ),
    common.SAME_ACTION_IN_TARGET: lambda now: _bootstrapped(
        now, now.q(now.step.next_state)[now.step.action]
    ),
    common.REWARD_DROPPED: lambda now: q_target(now) - now.step.reward,
    Mistake(
        "bootstraps-past-the-end",
        "The step that terminates an episode still adds the next state's value.",
        "Unlike a table, features give a value even to a state in which nothing follows.",
    ): lambda now: now.step.reward + now.gamma * max(now.q(now.step.next_state)),
    common.TERMINAL_UPDATE_SKIPPED: lambda now: None if now.step.terminated else q_target(now),
    common.TRUNCATION_AS_TERMINAL: lambda now: (
        now.step.reward if now.t + 1 == len(now.steps) else q_target(now)
    ),
}

_FORGETS = Mistake(
    "weights-reset-each-episode",
    "The weights start from zero again in every episode.",
    "Look at where they are created.",
)
_DOUBLED = Mistake(
    "gradient-doubled",
    "Each step is twice as long as it should be.",
    "The loss is half the squared error, so no factor of 2 remains.",
)


def monte_carlo_suspects(right: Rule) -> Iterator[Suspect]:
    yield from _shared(right)
    for mistake, target in _MONTE_CARLO_TARGETS.items():
        yield Suspect(mistake, replace(right, target=target))


def q_suspects(right: Rule, n_actions: int, truncations: int) -> Iterator[Suspect]:
    """SARSA can be told in a run that is cut short in its first `truncations` episodes only."""
    yield from _shared(right)
    for mistake, target in _Q_TARGETS.items():
        yield Suspect(mistake, replace(right, target=target))
    for guesses in product(range(n_actions), repeat=truncations):
        yield Suspect(
            common.SARSA_INSTEAD_OF_Q, replace(right, target=partial(_sarsa_target, guesses))
        )


def _shared(right: Rule) -> Iterator[Suspect]:
    for mistake, descent in _DESCENTS.items():
        yield Suspect(mistake, replace(right, descend=descent))
    yield Suspect(common.STATE_NOT_ADVANCED, replace(right, stuck=True))
    yield Suspect(_FORGETS, replace(right, forgets=True))
    yield Suspect(common.NO_BOOTSTRAP, replace(right, gamma=0.0))
    yield Suspect(common.NO_DISCOUNT, replace(right, gamma=1.0))
    yield Suspect(_DOUBLED, replace(right, alpha=2 * right.alpha))
    yield Suspect(common.ALPHA_GAMMA_SWAPPED, replace(right, alpha=right.gamma, gamma=right.alpha))
    for alpha in _USUAL_ALPHAS:
        detail = common.used(alpha, right.alpha)
        yield Suspect(common.WRONG_ALPHA, replace(right, alpha=alpha), detail)
    for gamma in common.USUAL_GAMMAS:
        detail = common.used(gamma, right.gamma)
        yield Suspect(common.WRONG_GAMMA, replace(right, gamma=gamma), detail)

"""Why a learner's training fell short, when nothing is known to be wrong in its code.

A cause is tested before it is named: the learner's own steps are replayed through Q-learning, with
the one thing changed that the advice would change.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from grader.cases import fairness
from grader.cases.quality import Yardstick
from grader.core.records import Finding
from grader.diagnosis.kui.updates import SARSA, UpdateRule
from grader.findings.common import GOOD
from grader.findings.naming import Mistake
from grader.replay.episodes import PAST_THE_END
from grader.sandbox.experience import Experience
from reference.formulas import td_update
from reference.model import Floats, Ints, Model
from reference.planning import solve

_CLEARLY_GOOD = 0.95
"""What a replay must reach. Just above the pass mark, it might owe that to luck."""
_MOST_REPLAYED = 400_000
_USUAL_GAMMA, _PLANNING_GAMMA = 0.99, 0.999
"""The second is below 1, because a loop that was never seen to end must still have a value."""
_FALLING_ALPHA = (0.5, 0.02)
_SMALL_ALPHA, _LARGE_ALPHA = 0.05, 0.25
_NOISY_TABLES = 40
_OFTEN = 0.25
"""A share of noisy tables with a poor policy, from which longer training is no remedy."""
_FEW_STEPS, _AMPLE_STEPS = 25, 400
"""For each state."""
_FAINT = 1e-3
"""A goal that is discounted to this share at the start is lost in the noise of learning."""
_HABIT = 0.95
"""A share of steps. An epsilon of 0.1 spends at most 0.925 on the favourite action."""
_ENDINGS_A_RESET = 4
"""One more step after each ending, which does no harm, can end the episode a second time."""

NO_STEPS = Mistake(
    "took-no-steps",
    "Your code returned a policy without taking a single step.",
    "Learn from the `env` that you are given: reset it, step it, and update after each step.",
)
GAMMA_TOO_SMALL = Mistake(
    "gamma-too-small",
    "Your gamma is so small that the goal's reward hardly counts from far away.",
    "Use a gamma close to 1, and check that alpha and gamma have not changed places.",
)
_NO_RESET = PAST_THE_END.reworded("kui", hint="Call `env.reset()` whenever `done` is true.")
_NEVER_REACHED_GOAL = Mistake(
    "never-reached-goal",
    "None of your episodes ended at a goal, so your agent never saw the goal's reward.",
    "Explore more, allow longer episodes or train for longer. Play on until `done` is true.",
)
_ALPHA_TOO_LARGE = Mistake(
    "alpha-too-large",
    "Your alpha stays too large, so random slips keep changing your Q-values.",
    "Use a smaller alpha, or let it fall towards 0 as training goes on. Each Q-value then becomes "
    "an average over many tries, and not just the result of the last few.",
    context="kui",
)
_ALPHA_TOO_SMALL = Mistake(
    "alpha-too-small",
    "Your alpha is too small, so your Q-values change too slowly to learn the maze in time.",
    "Use a larger alpha, or let it fall more slowly.",
    context="kui",
)
_SARSA_EXPLORES = Mistake(
    "sarsa-values-exploring",
    "Your update is SARSA, so your Q-values include the cost of your random moves.",
    "Use the best value of the next state in the target, as Q-learning does, or let epsilon fall "
    "towards 0 as training goes on.",
)
_EXPLORED_TOO_LITTLE = Mistake(
    "explored-too-little",
    "Your agent kept to the same few moves, and tried others too seldom to find the best route.",
    "Take random actions more often or for longer, or start episodes in other places.",
    context="kui",
)
_STOPPED_TOO_EARLY = Mistake(
    "stopped-too-early",
    "Your agent needs more steps to learn a maze of this size.",
    "Train for more episodes, or until the time is nearly up.",
    context="kui",
)
_CLOCK_RAN_OUT = _STOPPED_TOO_EARLY.reworded(
    "kui-clock",
    hint="You already train until the time is up. The simulated clock never stops your code, so "
    "you can count episodes and take more steps. A larger alpha at the start also learns faster.",
)
_ENOUGH = Mistake(
    "experience-was-enough",
    "Your agent took enough steps for a good policy, but your code did not learn one from them.",
    "Check your update, and how you choose each state's best action at the end. If both are "
    "right, let alpha fall during training, so that the last few slips do not decide the policy.",
)
_ENOUGH_AFTER_A_RIGHT_START = _ENOUGH.reworded(
    "right-start",
    hint="Your ordinary updates follow the formula. Check what is around them: the starting "
    "values, the update for an episode's last step, and that you keep one table for all episodes.",
)


@dataclass(frozen=True)
class PoorTraining:
    """One run that took steps, and whose policy is poor."""

    yardstick: Yardstick
    experience: Experience
    rule: UpdateRule | None
    """Q-learning or SARSA, with the alpha that it had near the end; None if it is not known."""
    used_the_clock: bool

    def cause(self) -> Finding:
        return (
            self._fault_of_episodes()
            or (self._fault_of_settings(self.rule) if self.rule else self._fault_of_learning())
            or self._lack_of_experience()
        )

    def _fault_of_episodes(self) -> Finding | None:
        seen = self.experience
        endings = seen.counts[seen.model.terminated].sum()
        if endings > _ENDINGS_A_RESET * (len(seen.resets) + 1):  # The older package allows it.
            return _NO_RESET.found(f"Episodes ended: {endings:,}. Resets: {len(seen.resets):,}.")
        return (
            None if goals_reached(self.yardstick, seen) else _NEVER_REACHED_GOAL.found(self._taken)
        )

    def _fault_of_settings(self, rule: UpdateRule) -> Finding | None:
        alpha, gamma = rule.alpha, min(rule.gamma, 1.0)
        if gamma < _FAINT ** (1 / self.yardstick.length) and self._planning_is_good:
            return GAMMA_TOO_SMALL.found(f"Your updates use gamma {gamma:g}.")
        at_the_end = f"Near the end of training, your updates use alpha {alpha:.2g}."
        if self._is_too_large(alpha, gamma):
            return _ALPHA_TOO_LARGE.found(at_the_end)
        if self._replay_is_good(np.full_like(self._falling, alpha), gamma):
            mistake = _SARSA_EXPLORES if rule.name == SARSA else _ENOUGH_AFTER_A_RIGHT_START
            return mistake.found(f"With your alpha and gamma, {self._q_learning_succeeds}")
        if alpha < _SMALL_ALPHA and self._replay_is_good(self._falling.clip(min=alpha), gamma):
            return _ALPHA_TOO_SMALL.found(at_the_end)
        return None

    def _is_too_large(self, alpha: float, gamma: float) -> bool:
        """Even settled values often give a poor policy, or a smaller alpha gives a good one."""
        if not 0 < alpha <= 1:
            return alpha > 1
        qualities = islice(fairness.noisy_qualities(self.yardstick, alpha), _NOISY_TABLES)
        poor = sum(quality < GOOD for quality in qualities) / _NOISY_TABLES
        if alpha >= _LARGE_ALPHA and poor >= _OFTEN and self._has_steps(_FEW_STEPS):
            return True
        matters = poor > 0 or alpha >= _LARGE_ALPHA
        return matters and self._replay_is_good(self._falling.clip(max=alpha), gamma)

    def _fault_of_learning(self) -> Finding | None:
        if self._replay_is_good(self._falling, _USUAL_GAMMA):
            return _ENOUGH.found(self._q_learning_succeeds)
        if self._has_steps(_AMPLE_STEPS) and self._planning_is_good:
            return _ENOUGH.found(
                f"The grader found a good policy from your {len(self.experience):,} steps."
            )
        return None

    def _lack_of_experience(self) -> Finding:
        tries = self.experience.counts.sum(axis=2)[self.yardstick.decisions]
        habit = tries.max(axis=1).sum() / max(1, tries.sum())
        if habit > _HABIT and len(self.experience) > tries.size:
            return _EXPLORED_TOO_LITTLE.found(
                f"{habit:.0%} of your steps repeated the cell's most common action."
            )
        if self._has_steps(_AMPLE_STEPS) and not self._planning_is_good:
            never = f"Moves that you never tried: {(tries == 0).sum()} of {tries.size}."
            return _EXPLORED_TOO_LITTLE.found(f"{self._taken} {never}")
        known = " Your updates follow the formula." if self.rule else ""
        mistake = _CLOCK_RAN_OUT if self.used_the_clock else _STOPPED_TOO_EARLY
        return mistake.found(self._taken + known)

    @property
    def _taken(self) -> str:
        return f"Your agent took {len(self.experience):,} steps."

    @property
    def _q_learning_succeeds(self) -> str:
        return f"Q-learning finds a good policy from your {len(self.experience):,} steps."

    def _has_steps(self, for_each_state: int) -> bool:
        return len(self.experience) >= for_each_state * self.experience.model.n_states

    @cached_property
    def _falling(self) -> Floats:
        """A sound alpha for each replayed step."""
        return np.geomspace(*_FALLING_ALPHA, min(len(self.experience), _MOST_REPLAYED))

    @cached_property
    def _planning_is_good(self) -> bool:
        counted = counted_model(self.experience.model, self.experience.counts)
        return self.yardstick.quality(solve(counted).policy) >= GOOD

    def _replay_is_good(self, alphas: Floats, gamma: float) -> bool:
        seen = replace(self.experience, outcomes=self.experience.outcomes[: len(alphas)])
        q = [[0.0] * seen.model.n_actions for _ in range(seen.model.n_states)]
        columns = (
            seen.states,
            seen.actions,
            seen.rewards,
            seen.next_states,
            seen.terminated,
            alphas,
        )
        for state, action, reward, next_state, terminated, alpha in zip(
            *(c.tolist() for c in columns), strict=True
        ):
            next_value = 0.0 if terminated else max(q[next_state])
            q[state][action] = td_update(q[state][action], reward, next_value, alpha, gamma)
        return self.yardstick.quality(np.argmax(q, axis=1)) >= _CLEARLY_GOOD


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

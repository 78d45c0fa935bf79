"""Learning from experience, as in Sutton and Barto, chapters 6 and 8.

A learner stops after `episodes` or `steps`, whichever comes first. `max_steps` cuts each episode
short; its last update still bootstraps, since the world would have gone on. `alpha` and `epsilon`
are numbers or schedules, and `gamma` is the model's unless given. Results rest only on
`rng.random()`, so a seed gives the same ones on every version of Python.
"""

import math
import random
from typing import Any

import numpy as np

from reference.formulas import td_update
from reference.learners import Learner, Step
from reference.model import Floats, Model
from reference.policies import Policy, action_probabilities
from reference.sampling import Lottery, Outcome, Sampler
from reference.schedules import Rate, rate_at
from reference.training import Budget, Learned, Training, discount


def train(
    algorithm: type[Learner],
    model: Model,
    rng: random.Random,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    alpha: Rate | None = 0.1,
    gamma: float | None = None,
    epsilon: Rate = 0.1,
    max_steps: int | None = None,
    **parameters: Any,
) -> Learned:
    """Train any of `reference.learners` by acting epsilon-greedily on its values.

    `parameters` are the algorithm's own, such as `n`. No `alpha` asks Monte Carlo for means.
    """
    run = Training(model, rng, Budget(episodes, steps, max_steps), alpha or 0.0, epsilon)
    learner = algorithm(
        run.q, parameters, lambda options: options[int(rng.random() * len(options))]
    )
    world, gamma = run.world, discount(model, gamma)
    for step_size, limit in run.episodes():
        rates = math.nan if alpha is None else step_size, gamma, run.epsilon
        state, total, length, last = world.reset(), 0.0, 0, False
        action = run.choose(state, learner.row(state))
        while not last:
            next_state, reward, terminated = world.step(state, action)
            next_action = run.choose(next_state, learner.row(next_state))
            total, length = total + reward, length + 1
            last = terminated or length == limit
            outcome = reward, next_state, next_action, terminated, last
            learner.update(Step(state, action, *outcome, *rates))
            state, action = next_state, next_action
        run.budget.record(total, length)
    run.q = learner.values()
    return run.result()


def q_learning(
    model: Model,
    rng: random.Random,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    alpha: Rate = 0.1,
    gamma: float | None = None,
    epsilon: Rate = 0.1,
    max_steps: int | None = None,
) -> Learned:
    """Learn the optimal action values, whatever exploration does."""
    run = Training(model, rng, Budget(episodes, steps, max_steps), alpha, epsilon)
    q, world, gamma = run.q, run.world, discount(model, gamma)
    for alpha, limit in run.episodes():
        state, total, length, terminated = world.reset(), 0.0, 0, False
        while not terminated and length < limit:
            action = run.choose(state)
            next_state, reward, terminated = world.step(state, action)
            next_value = 0.0 if terminated else max(q[next_state])
            q[state][action] = td_update(q[state][action], reward, next_value, alpha, gamma)
            state, total, length = next_state, total + reward, length + 1
        run.budget.record(total, length)
    return run.result()


def sarsa(
    model: Model,
    rng: random.Random,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    alpha: Rate = 0.1,
    gamma: float | None = None,
    epsilon: Rate = 0.1,
    max_steps: int | None = None,
) -> Learned:
    """Learn the action values of the exploring policy itself."""
    run = Training(model, rng, Budget(episodes, steps, max_steps), alpha, epsilon)
    q, world, gamma = run.q, run.world, discount(model, gamma)
    for alpha, limit in run.episodes():
        state, total, length, terminated = world.reset(), 0.0, 0, False
        action = run.choose(state)
        while not terminated and length < limit:
            next_state, reward, terminated = world.step(state, action)
            next_action = action if terminated else run.choose(next_state)
            next_value = 0.0 if terminated else q[next_state][next_action]
            q[state][action] = td_update(q[state][action], reward, next_value, alpha, gamma)
            state, action, total, length = next_state, next_action, total + reward, length + 1
        run.budget.record(total, length)
    return run.result()


def dyna_q(
    model: Model,
    rng: random.Random,
    *,
    planning_steps: int,
    episodes: int | None = None,
    steps: int | None = None,
    alpha: Rate = 0.1,
    gamma: float | None = None,
    epsilon: Rate = 0.1,
    max_steps: int | None = None,
) -> Learned:
    """Q-learning that follows each real step with `planning_steps` remembered ones.

    It remembers only the latest outcome of each action, which suits a world without slips.
    """
    if planning_steps < 0:
        raise ValueError(f"planning_steps must be at least 0, not {planning_steps}")
    run = Training(model, rng, Budget(episodes, steps, max_steps), alpha, epsilon)
    q, world, gamma, memory = run.q, run.world, discount(model, gamma), _Memory(rng)

    def update(state: int, action: int, outcome: Outcome, alpha: float) -> None:
        next_state, reward, terminated = outcome
        next_value = 0.0 if terminated else max(q[next_state])
        q[state][action] = td_update(q[state][action], reward, next_value, alpha, gamma)

    for alpha, limit in run.episodes():
        state, total, length, terminated = world.reset(), 0.0, 0, False
        while not terminated and length < limit:
            action = run.choose(state)
            next_state, reward, terminated = outcome = world.step(state, action)
            update(state, action, outcome, alpha)
            memory.store(state, action, outcome)
            for _ in range(planning_steps):
                update(*memory.recall(), alpha)
            state, total, length = next_state, total + reward, length + 1
        run.budget.record(total, length)
    return run.result()


def td_evaluation(
    model: Model,
    policy: Policy,
    rng: random.Random,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    alpha: Rate = 0.1,
    gamma: float | None = None,
    max_steps: int | None = None,
    initial: float = 0.0,
) -> Floats:
    """TD(0): estimate the values of a fixed policy. States never left keep the `initial` value."""
    budget, world = Budget(episodes, steps, max_steps), Sampler(model, rng.random)
    choices = [Lottery(row, rng.random) for row in action_probabilities(model, policy).tolist()]
    values, gamma = [float(initial)] * model.n_states, discount(model, gamma)
    for episode, limit in budget:
        step_size = rate_at("alpha", alpha, episode)
        state, total, length, terminated = world.reset(), 0.0, 0, False
        while not terminated and length < limit:
            next_state, reward, terminated = world.step(state, choices[state].draw())
            next_value = 0.0 if terminated else values[next_state]
            values[state] = td_update(values[state], reward, next_value, step_size, gamma)
            state, total, length = next_state, total + reward, length + 1
        budget.record(total, length)
    return np.array(values)


class _Memory:
    """Dyna-Q's model of the world: what each action last did."""

    def __init__(self, rng: random.Random) -> None:
        self._random = rng.random
        self._states: list[int] = []
        self._tried: dict[int, list[int]] = {}
        self._outcomes: dict[tuple[int, int], Outcome] = {}

    def store(self, state: int, action: int, outcome: Outcome) -> None:
        if state not in self._tried:
            self._states.append(state)
        if (state, action) not in self._outcomes:
            self._tried.setdefault(state, []).append(action)
        self._outcomes[state, action] = outcome

    def recall(self) -> tuple[int, int, Outcome]:
        """A random state seen before, a random action tried there, and its outcome."""
        state = self._states[int(self._random() * len(self._states))]
        actions = self._tried[state]
        action = actions[int(self._random() * len(actions))]
        return state, action, self._outcomes[state, action]

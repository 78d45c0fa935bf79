"""Model-based learning: gather experience, count it into a model, and plan in that."""

import math
import random
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from reference.model import Bools, Floats, Ints, Model
from reference.policies import Policy, action_probabilities
from reference.sampling import Lottery, Sampler
from reference.training import Budget


class Experience(NamedTuple):
    """Recorded transitions, as one array a column."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints
    terminated: Bools


def gather(
    model: Model,
    policy: Policy,
    rng: random.Random,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    max_steps: int | None = None,
) -> Experience:
    """Follow a policy for so many episodes or steps, and record what happens."""
    budget, world = Budget(episodes, steps, max_steps), Sampler(model, rng.random)
    choices = [Lottery(row, rng.random) for row in action_probabilities(model, policy).tolist()]
    rows = []
    for _, limit in budget:
        state, total, length, terminated = world.reset(), 0.0, 0, False
        while not terminated and length < limit:
            action = choices[state].draw()
            next_state, reward, terminated = world.step(state, action)
            rows.append((state, action, reward, next_state, terminated))
            state, total, length = next_state, total + reward, length + 1
        budget.record(total, length)
    table = np.array(rows, dtype=np.dtype([("", t) for t in (int, int, float, int, bool)]))
    return Experience(*(table[name] for name in table.dtype.names or ()))


def estimate_model(
    experience: Experience, n_states: int, n_actions: int, gamma: float = 1.0
) -> Model:
    """The model under which the experience is most likely.

    An outcome's probability is its share of the tries of its action, and its reward is the mean
    of those seen. An action never tried ends the episode with reward 0, like an untouched entry
    of a Q table. The start is the first recorded state.
    """
    seen: defaultdict[tuple[int, int], defaultdict[tuple[int, bool], list[float]]]
    seen = defaultdict(lambda: defaultdict(list))
    columns = (np.asarray(column).tolist() for column in experience)
    for state, action, reward, next_state, terminated in zip(*columns, strict=True):
        seen[state, action][next_state, terminated].append(reward)
    table = [[[(1.0, s, 0.0, True)] for _ in range(n_actions)] for s in range(n_states)]
    for (state, action), outcomes in seen.items():
        if not (0 <= state < n_states and 0 <= action < n_actions):
            raise ValueError(f"state {state}, action {action} is outside the model")
        tries = sum(map(len, outcomes.values()))
        table[state][action] = [
            (len(rewards) / tries, next_state, math.fsum(rewards) / len(rewards), terminated)
            for (next_state, terminated), rewards in sorted(outcomes.items())
        ]
    return Model.from_table(table, start=experience.state[0] if seen else 0, gamma=gamma)

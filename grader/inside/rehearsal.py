"""Trains a small learner in the warm process, so that no run pays for doing things the first time.

Python specialises code that has run, and numpy loads and looks up much on first use. Each forked
run would do all that again. Nothing here is random, secret or a student's.
"""

import json
from collections import defaultdict
from typing import Any

import numpy as np

from grader.inside import wire
from grader.inside.drivers import gym_env, learners
from grader.inside.drivers.space import Space
from grader.inside.stepper import Stepper

_RUNS, _STEPS = 10, 10
_SETUP = json.dumps({"world": {"n_states": 2, "n_actions": 2, "start": 0}, "max_steps": _STEPS})


class _OwnDealer(wire.Channel):
    """Each action leads to the state of its number."""

    def __init__(self) -> None:
        pass

    def ask(self, kind: int, body: bytes | bytearray) -> bytes:
        action = body[0]
        outcome = wire.OUTCOME.pack(0, action, -1.0, False)
        return wire.BLOCK.pack(action, 1, _STEPS) + outcome + bytes(_STEPS)


def rehearse() -> None:
    for _ in range(_RUNS):
        setup = json.loads(_SETUP)
        q = _learn(gym_env.make_env(setup, Stepper(_OwnDealer())))
        json.dumps(learners.answer(q, setup, Space(setup)))


def _learn(env: Any) -> Any:
    """It uses the calls of numpy that learners use most."""
    n_actions, rng = env.action_space.n, np.random.RandomState(0)
    q: Any = defaultdict(lambda: np.zeros(n_actions))
    state, _ = env.reset()
    for _ in range(_STEPS):
        chances = np.ones(n_actions) * 0.5 / n_actions
        chances[np.argmax(q[state])] += 0.5
        action = rng.choice(np.arange(n_actions), p=chances)
        action = rng.randint(n_actions) if rng.random() < 0.5 else action
        next_state, reward, *_ = env.step(action)
        q[state][action] += 0.5 * (reward + np.max(q[next_state]) - q[state][action])
        state = next_state
    return q

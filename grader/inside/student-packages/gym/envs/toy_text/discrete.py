"""The base class of many courses' own worlds, which Gymnasium no longer has."""

from typing import Any

import numpy as np

from gym.core import Env
from gym.spaces import Discrete


def categorical_sample(prob_n: Any, np_random: Any) -> int:
    return int((np.cumsum(prob_n) > np_random.random()).argmax())


class DiscreteEnv(Env):
    """`P[s][a]` lists (probability, next state, reward, done), and `isd` is where it starts."""

    def __init__(self, nS: int, nA: int, P: Any, isd: Any) -> None:
        self.nS, self.nA, self.P, self.isd = nS, nA, P, isd
        self.observation_space, self.action_space = Discrete(nS), Discrete(nA)
        self.seed()
        DiscreteEnv.reset(self)

    def reset(self) -> int:
        self.s, self.lastaction = categorical_sample(self.isd, self.np_random), -1
        return self.s

    def step(self, action: int) -> tuple[int, float, bool, dict[str, float]]:
        outcomes = self.P[self.s][action]
        drawn = categorical_sample([outcome[0] for outcome in outcomes], self.np_random)
        probability, self.s, reward, done = outcomes[drawn]
        self.lastaction = action
        return self.s, reward, done, {"prob": probability}

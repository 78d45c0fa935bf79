"""Flawed learners and planners whose flaw shows on only some mazes, or only some of the time.

Each is an edit of a right program. Many are families that run from hopeless to nearly right, so
they include the narrow failures that are hardest to predict.
"""

from wrong_learners import edited

from grader.assignment.loading import SHIPPED


def _solution(name):
    (path,) = (SHIPPED / name / "solution").glob("*.py")
    return path.read_text(encoding="utf-8")


def _family(source, name, old, new, values):
    return {f"{name} {one}": edited(source, old, new.format(one)) for one in values}


LEARNER = """
import random
import time
import numpy as np
from kuimaze2 import Action

class RLAgent:
    def __init__(self, env, gamma=0.99, alpha=0.1):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        states = env.get_states()
        height, width = max(s.r for s in states) + 1, max(s.c for s in states) + 1
        self.q = [[[0.0] * 4 for _ in range(width)] for _ in range(height)]

    def best(self, state):
        row = self.q[state.r][state.c]
        return row.index(max(row))

    def learn_policy(self):
        started, episodes, actions = time.time(), 0, list(Action)
        while time.time() - started < 19:
            state, done, episodes = self.env.reset(), False, episodes + 1
            for _ in range(1000):
                a = random.randrange(4) if random.random() < 0.2 else self.best(state)
                after, reward, done = self.env.step(actions[a])
                future = 0 if done else max(self.q[after.r][after.c])
                row = self.q[state.r][state.c]
                row[a] += self.alpha * (reward + self.gamma * future - row[a])
                if done:
                    break
                state = after
        return {state: actions[self.best(state)] for state in self.env.get_states()}
"""
_SIZE = "max(s.r for s in states) + 1, max(s.c for s in states) + 1"
_CLOCK = "time.time() - started < 19"


def _learners():
    sizes = {
        "from the last free cell": "states[-1].r + 1, states[-1].c + 1",
        "from the largest cell": "max(states).r + 1, max(states).c + 1",
        "as a square": "max(s.r for s in states) + 1, max(s.r for s in states) + 1",
        "as 10 by 10": "10, 10",
        "from the first row": "states[-1].r + 1, sum(s.r == 0 for s in states)",
    }
    corner = "        self.q = ["
    return {
        **{f"sized {name}": edited(LEARNER, _SIZE, size) for name, size in sizes.items()},
        "needs the first cell": edited(
            LEARNER, corner, f"        [(s.r, s.c) for s in states].index((0, 0))\n{corner}"
        ),
        **_family(LEARNER, "episodes", _CLOCK, "episodes < {}", (20, 40, 70, 100, 150, 250, 400)),
        **_family(LEARNER, "seconds", "< 19", "< {}", (0.1, 0.2, 0.4, 0.8, 1.5)),
        **_family(LEARNER, "steps", "range(1000)", "range({})", (12, 18, 25, 32, 45)),
        **_family(LEARNER, "alpha", "self.alpha *", "{} *", (0.005, 0.01, 0.3, 0.4, 0.5, 0.7, 0.9)),
        **_family(LEARNER, "gamma", "self.gamma *", "{} *", (0.3, 0.5, 0.7, 0.8, 0.9)),
        **_family(LEARNER, "epsilon", "< 0.2", "< {}", (0, 0.9, 1)),
        **_family(LEARNER, "start", "[0.0]", "[{}]", (-5.0, -1.0, 20.0)),
    }


def _planners():
    right, settled = _solution("kui-mdp"), "        while change >= self.threshold:"
    states = "        self.values = {"
    table = "        last = env.get_states()[-1]\n"
    table += "        [[[0] * (last.c + 1)] * (last.r + 1)][0][0][max(s.c for s in self.states)]\n"
    return {
        "sized from the last free cell": edited(right, states, table + states),
        "one goal only": edited(
            right,
            "{state: env.get_reward(state) for state in env.get_states()}",
            "{state: min(env.get_reward(state), 0) for state in env.get_states()}\n"
            "        goal = max(env.get_states(), key=env.get_reward)\n"
            "        self.values[goal] = env.get_reward(goal)",
        ),
        **_family(right, "sweeps", settled, "        for _ in range({}):", (5, 10, 15, 20, 25, 30)),
        **_family(right, "rounds", "while True:", "for _ in range({}):", (3, 5, 7, 9)),
        **_family(right, "threshold", "epsilon * (1 - gamma) / gamma", "{}", (0.3, 1, 2, 3, 5)),
        **_family(right, "gamma", "self.gamma * future", "{} * future", (0.85, 0.9, 0.95)),
        **_family(right, "margin", "+ 1e-9", "+ {}", (0.03, 0.1, 0.3, 1)),
        **_family(right, "reward", "self.env.get_reward(state) +", "{} +", (-4, -1, 0)),
    }


def _explorers():
    right, epsilon = _solution("exploration"), "max(0.05, 1 - (progress / EXPLORING) ** 2)"
    return {
        **_family(
            right, "explores for", "EXPLORING = 0.75", "EXPLORING = {}", (0.03, 0.1, 0.2, 0.3)
        ),
        **_family(right, "epsilon", epsilon, "{}", (0.05, 0.1, 0.2, 0.4)),
        **_family(right, "alpha", "10 / (9 + tries[state, action])", "{}", (0.02, 0.3, 0.5, 0.8)),
    }


FLAWED = {"kui-rl": _learners(), "kui-mdp": _planners(), "exploration": _explorers()}

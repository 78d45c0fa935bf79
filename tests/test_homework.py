"""docs/homework.md, followed as an instructor would, with the adapters that it shows."""

import csv
import functools
import re
from pathlib import Path

import harness
import pytest
from edits import edited

grader = functools.partial(harness.grader, env={"GRADER_SECRET": None})

PAGE = (Path(__file__).parents[1] / "docs" / "homework.md").read_text(encoding="utf-8")
(SETTINGS,) = re.findall(r"```toml\n(.*?)```", PAGE, re.S)
ADAPTERS = "\n\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.S))

FUNCTION = """
import random

import numpy as np


def choose(row, epsilon):
    return random.randrange(len(row)) if random.random() < epsilon else int(np.argmax(row))


def q_learning(env, episodes, gamma, alpha, epsilon):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(episodes):
        (s, _), done = env.reset(), False
        while not done:
            a = choose(q[s], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            q[s, a] += alpha * (r + gamma * q[s2].max() - q[s, a])
            s, done = s2, terminated or truncated
    return q, {}
"""
AGENT = """

class Agent:
    def __init__(self, n_actions, alpha, gamma, epsilon):
        self.n, self.alpha, self.gamma, self.epsilon, self.q = n_actions, alpha, gamma, epsilon, {}

    def value(self, s, a):
        return self.q.get((s, a), 0.0)

    def act(self, s):
        return choose([self.value(s, a) for a in range(self.n)], self.epsilon)

    def update(self, s, a, r, s2, terminated):
        row = [self.value(s2, b) for b in range(self.n)]
        expected = (1 - self.epsilon) * max(row) + self.epsilon * sum(row) / self.n
        target = r if terminated else r + self.gamma * expected
        self.q[s, a] = self.value(s, a) + self.alpha * (target - self.value(s, a))
"""
OTHER_FAMILIES = """

def train(episodes, epsilon, max_steps, table):
    table += q_learning(env, episodes, gamma, learning_rate, epsilon)[0]


class Learner:
    def __init__(self, n_states, n_actions, alpha, gamma, epsilon):
        self.rates, self.rewards = (alpha, gamma, epsilon), np.zeros((n_states, n_actions))
        self.table = np.zeros((n_states, n_actions))

    def start(self, state):
        self.pair = state, choose(self.table[state], self.rates[2])
        return self.pair[1]

    def step(self, reward, state):
        self.end(reward, self.table[state].max())
        return self.start(state)

    def end(self, reward, future=0):
        self.rewards[self.pair] = reward
        error = reward + self.rates[1] * future - self.table[self.pair]
        self.table[self.pair] += self.rates[0] * error


def value_iteration(P, n_states, n_actions, gamma):
    v = np.zeros(n_states)
    for _ in range(300):
        q = np.array([[sum(p * (r + gamma * v[s2]) for p, s2, r, _ in P[s][a])
                       for a in range(n_actions)] for s in range(n_states)])
        v = q.max(axis=1)
    return v, q.argmax(axis=1)
"""
RIGHT = FUNCTION + AGENT


@pytest.fixture
def folder(tmp_path):
    files = {
        "assignment.toml": SETTINGS.replace("episodes = 300", "episodes = 40"),
        "adapter.py": ADAPTERS,
        "task.md": "Write `q_learning` and `Agent`.",
        "starter/homework.py": "def q_learning(env, episodes, gamma, alpha, epsilon): ...\n",
        "solution/homework.py": RIGHT,
    }
    return harness.write(tmp_path / "homework", files)


def test_from_two_parts_to_one_column(folder, tmp_path):
    sources = {"right": RIGHT, "buggy": edited(RIGHT, ("self.gamma * ", "")), "half": FUNCTION}
    handins = harness.write_class(tmp_path / "hand-ins", sources, "homework.py")
    grader("rotate", folder)
    assert "The assignment is fair." in grader("validate", folder, "--seeds", 2, "--jobs", 1).stdout
    grader("handout", folder, "--out", tmp_path / "handout")
    buggy = handins / "buggy" / "homework.py"
    grader("check", tmp_path / "handout", buggy, "--part", "control")
    assert "gamma" in grader("check", tmp_path / "handout", buggy, expect=1, searches=False).stdout
    grader("grade", folder, handins, "--out", tmp_path / "results", "--jobs", 1)
    with open(tmp_path / "results" / "grades.csv", encoding="utf-8-sig") as sheet:
        scores = {row["id"]: float(row["score"]) for row in csv.DictReader(sheet)}
    assert (scores["right"], scores["half"]) == (2, 1)
    assert 1.25 <= scores["buggy"] <= 1.5


def test_the_adapters_of_the_other_families(tmp_path):
    rates = "episodes = 40, alpha = 0.2, gamma = 0.9, epsilon = 0.2"
    parts = {
        "train": ("q-learning", rates),
        "callback": ("q-learning", rates),
        "planning": ("value-iteration", "gamma = 0.9"),
    }
    text = 'title = "Families"\n[[maze]]\nname = "lake"\nworld = "FrozenLake-v1"\n' + "".join(
        f'[[part]]\nname = "{name}"\nfile = "homework.py"\nalgorithm = "{algorithm}"\n'
        f"parameters = {{ {parameters} }}\n"
        for name, (algorithm, parameters) in parts.items()
    )
    files = {"assignment.toml": text, "adapter.py": ADAPTERS, "homework.py": RIGHT + OTHER_FAMILIES}
    grader("check", harness.write(tmp_path, files), tmp_path / "homework.py")


@pytest.mark.parametrize(
    ("slip", "line", "has_solution"),
    [
        (("gamma, alpha, epsilon)\n    return q", "alpha, gamma, epsilon)\n    return q"), 1, True),
        (("    return q\n", "    return q.table\n"), 3, True),
        (("    return q\n", "    return q.table\n"), 3, False),
    ],
)
def test_a_mistake_in_the_adapter_is_nobodys_zero(folder, tmp_path, slip, line, has_solution):
    harness.write(folder, {"adapter.py": edited(ADAPTERS, slip)})
    if not has_solution:
        (folder / "solution").rename(tmp_path / "elsewhere")
    handins = harness.write_class(tmp_path / "hand-ins", {"right": RIGHT}, "homework.py")
    done = grader(
        "grade",
        folder,
        handins,
        "--out",
        tmp_path / "results",
        "--jobs",
        1,
        expect=2,
        searches=False,
    )
    assert f"adapter.py:{line}: " in done.stderr
    assert not (tmp_path / "results" / "grades.csv").exists()

"""`grader init --from` on an instructor's own solution."""

import json
import re
import textwrap
import tomllib
from pathlib import Path

import pytest
from harness import grader, write
from notebooks import notebook
from pretend import keep_the_sandbox, limit_searches

from grader.authoring.inference.homework import infer
from grader.authoring.inference.printing import print_homework
from grader.core.errors import UsageError

SOLUTIONS = Path(__file__).parents[2] / "benchmarks" / "solutions"
IMPORTS = "import random\nimport numpy as np\n"
CHOOSE = """
def choose(Q, s, e):
    return random.randrange(len(Q[s])) if random.random() < e else Q[s].argmax()
"""
LOOP = '''
def q_learning(env, num_episodes=100, gamma=0.9, lr=0.5, e=0.9, decay_rate=0.97):
    """Return a count and the table."""
    Q = np.zeros((env.nS, env.nA))
    for _ in range(num_episodes):
        s, done = env.reset(), False
        while not done:
            a = choose(Q, s, e)
            s2, r, done, _ = env.step(a)
            Q[s, a] += lr * (r + gamma * Q[s2].max() - Q[s, a])
            s = s2
        e *= decay_rate
    return num_episodes, Q
'''
CALLBACK = """
class Walker:
    def __init__(self, num_states, krok, sleva, nahoda):
        self.t, self.k, self.g, self.h = np.zeros((num_states, 3)), krok, sleva, nahoda

    def pick(self, s):
        return random.randrange(3) if random.random() < self.h else self.t[s].argmax()

    def start(self, s):
        self.pair = s, self.pick(s)
        return self.pair[1]

    def query(self, s_prime, r):
        new = s_prime, self.pick(s_prime)
        self.t[self.pair] += self.k * (r + self.g * self.t[new] - self.t[self.pair])
        self.pair = new
        return new[1]
"""
PLANNER = """
import numpy as np
from course.maths import backups

def value_iteration(T, R, gamma, tol):
    V = np.zeros(len(R))
    while np.abs(backups(T, R, gamma, V).max(axis=1) - V).max() > tol:
        V = backups(T, R, gamma, V).max(axis=1)
    return backups(T, R, gamma, V).argmax(axis=1), V
"""


@pytest.fixture(autouse=True)
def in_one_sandbox(monkeypatch):
    keep_the_sandbox(monkeypatch)


def inferred(folder, source, capsys):
    """The parts, the files as text, and what is printed."""
    homework = infer(write(folder, {"hw.py": IMPORTS + textwrap.dedent(source)}) / "hw.py")
    print_homework(homework)
    files = {name: data.decode() for name, data in homework.files.items()}
    printed = " ".join(capsys.readouterr().out.split())
    assert homework.is_complete == ("earns full marks" in printed)
    return tomllib.loads(files["assignment.toml"])["part"], files, printed


def test_a_notebook_becomes_a_fair_assignment(tmp_path):
    cells = [
        "md:# Homework",
        "!pip install gym\n" + IMPORTS,
        CHOOSE,
        LOOP,
        "q_learning(env, 10**9)",
    ]
    shown = [{"output_type": "stream", "name": "stdout", "text": "the answer"}]
    write(tmp_path, {"My HW.ipynb": notebook(*cells, outputs=shown)})
    done = grader("init", made := tmp_path / "hw", "--from", tmp_path / "My HW.ipynb")
    assert "My HW.ipynb, cell 4" in done.stdout
    assert "epsilon = epsilon * decay_rate ** episode" in done.stdout
    assert "The assignment is fair" in grader("validate", made, "--seeds", 1, "--jobs", 1).stdout
    starter = (made / "starter" / "My HW.ipynb").read_text()
    assert "Return a count" in starter and "check()" in json.loads(starter)["cells"][-1]["source"]
    assert not re.search(r"argmax|env\.step|the answer", starter)


def test_roles_and_sizes_are_found_without_telling_names(tmp_path, capsys):
    (part,), files, printed = inferred(tmp_path, CALLBACK, capsys)
    assert part["algorithm"] == "sarsa" and "earns full marks" in printed
    assert "krok=alpha, sleva=gamma, nahoda=epsilon" in files["adapter.py"]
    assert "n_actions = 3" in files["assignment.toml"]
    assert files["adapter.py"].endswith("return agent\n")


def test_a_loop_that_is_handed_an_agent_is_graded_with_it(tmp_path, capsys):
    source = """
        class Base:
            def __init__(self, n_states, n_actions, alpha, gamma):
                self.Q, self.alpha, self.gamma = np.zeros((n_states, n_actions)), alpha, gamma

        class Explorer(Base):
            def __init__(self, epsilon, *others):
                super().__init__(*others)
                self.epsilon = epsilon

        def play(agent, env):
            s, done = env.reset(), False
            while not done:
                a = choose(agent.Q, s, agent.epsilon)
                s2, r, done, _ = env.step(a)
                agent.Q[s, a] += agent.alpha * (r + agent.gamma * max(agent.Q[s2]) - agent.Q[s, a])
                s = s2
    """
    (part,), files, _ = inferred(tmp_path, CHOOSE + textwrap.dedent(source), capsys)
    assert part["algorithm"] == "q-learning"
    assert "student.Explorer(epsilon, n_states, n_actions, alpha, gamma)" in files["adapter.py"]


def test_no_graded_file_of_a_package_reaches_support(tmp_path):
    maths = "def backups(T, R, gamma, V):\n    return R + gamma * T @ V\n"
    package = {"__init__.py": "from .solver import *\n", "solver.py": PLANNER, "maths.py": maths}
    homework = infer(write(tmp_path / "course", package) / "solver.py")
    assert homework.is_complete and list(homework.parts) == ["value_iteration"]
    assert homework.files["support/course/maths.py"] == maths.encode()
    assert [name for name, data in homework.files.items() if b"argmax" in data] == [
        "solution/course/solver.py"
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "named"),
    [
        ("gamma * Q[s2]", "Q[s2]", r"has a bug \(no-discount\).* See hw.py, line 15\."),
        ("def q_learning", "def sarsa", r"has a bug \(q-instead-of-sarsa\).* If you meant"),
        ("e *= decay_rate", "pass", "It is given `decay_rate`, but its epsilon never changes"),
        ("random() < e", "random() > e", r"has a bug \(epsilon-inverted\)"),
    ],
)
def test_a_bug_in_the_solution_is_named(tmp_path, capsys, monkeypatch, right, wrong, named):
    limit_searches(monkeypatch, int("line" in named))
    _, _, printed = inferred(tmp_path, (CHOOSE + LOOP).replace(right, wrong), capsys)
    assert re.search(named, printed) and "earns full marks" not in printed


def test_what_cannot_be_told_is_marked(tmp_path, capsys):
    source = LOOP.replace("(env, ", "(env, book, ").replace("Q[s2].max()", "book.best(Q[s2])")
    _, files, printed = inferred(tmp_path, CHOOSE + source, capsys)
    assert "book = ...  # FILL IN: what to pass as `book`." in files["adapter.py"]
    assert files["adapter.py"].count("FILL IN") == 1 and "Fill in what to pass" in printed


FRAMEWORK = """
from collections import namedtuple
Step = namedtuple("Step", "state action reward next_state terminal")
"""
OBSERVER = """
from framework import Step

class Greedy:
    def __init__(self, epsilon):
        self.epsilon = epsilon

    def sample(self, row):
        return random.randrange(len(row)) if random.random() < self.epsilon else row.argmax()

class QAgent:
    def __init__(self, n_states, n_actions, policy, alpha, gamma):
        self.q, self.policy = np.zeros((n_states, n_actions)), policy
        self.alpha, self.gamma = alpha, gamma

    def act(self, state):
        return self.policy.sample(self.q[state])

    def observe(self, transition):
        s, a, r, s2, end = transition
        self.q[s, a] += self.alpha * (r + self.gamma * (not end) * max(self.q[s2]) - self.q[s, a])
"""


def test_the_courses_own_record_and_policy_are_made(tmp_path, capsys):
    write(tmp_path, {"framework.py": FRAMEWORK})
    _, files, printed = inferred(tmp_path, OBSERVER, capsys)
    assert "transition = Step(" in files["adapter.py"] and "full marks" in printed
    assert "student.Greedy(epsilon)" in files["adapter.py"] and "Greedy(epsilon)" in printed
    assert "argmax" not in files["starter/hw.py"]


def test_a_record_with_an_unknown_field_is_marked(tmp_path, capsys):
    write(tmp_path, {"framework.py": FRAMEWORK.replace("terminal", "konec")})
    _, files, _ = inferred(tmp_path, OBSERVER, capsys)
    assert "transition = ...  # FILL IN: how a step becomes your `Step(" in files["adapter.py"]


def test_a_world_unlike_the_courses_own_is_marked(tmp_path, capsys):
    source = """
        from collections import defaultdict
        ACTIONS = (0, 1)

        class Cards:
            def reset(self):
                return (1, 10)

            def step(self, action):
                return None, action, True

        def q_learning(env, episodes, alpha, gamma, e):
            Q = defaultdict(float)
            for _ in range(episodes):
                s, done = env.reset(), False
                while not done:
                    best = max(ACTIONS, key=lambda a: Q[s, a])
                    a = random.choice(ACTIONS) if random.random() < e else best
                    s2, r, done = env.step(a)
                    Q[s, a] += alpha * (r + gamma * max(Q[s2, b] for b in ACTIONS) - Q[s, a])
                    s = s2
            return {"episodes": episodes, "Q": Q}
    """
    _, files, printed = inferred(tmp_path, source, capsys)
    assert files["assignment.toml"].count('world = "FILL IN"') == 2
    assert "the table P of Cards" in printed and "full marks" not in printed
    assert "None if done else next_state" in files["adapter.py"]
    assert 'return result["Q"]' in files["adapter.py"] and "`Q` in the dict" in files["task.md"]
    assert "`ACTIONS`" in printed and "sets `ACTIONS`" in files["task.md"]


def test_a_missing_module_gets_advice_and_the_worlds_id_is_kept(tmp_path, capsys):
    source = LOOP.replace("    Q = np", "    import absent_frames\n    Q = np")
    _, files, printed = inferred(tmp_path, CHOOSE + source + 'gym.make("CliffWalking-v0")', capsys)
    assert "absent_frames" in printed and "Install it" in printed and "`imports = " in printed
    assert 'world = "CliffWalking-v0"' in files["assignment.toml"]


SWITCHED = """
from dataclasses import dataclass
from pygments import token

@dataclass
class Config:
    episodes: int = 100
    lr: float = 0.5
    gamma: float = 0.9
    epsilon: float = 0.3
    report_every: int = 7

def control(env, cfg, method):
    Q = np.zeros((env.nS, env.nA))
    for _ in range(cfg.episodes):
        (s, _), done = env.reset(), False
        a = choose(Q, s, cfg.epsilon)
        while not done:
            s2, r, ended, cut, _ = env.step(a)
            a2 = choose(Q, s2, cfg.epsilon)
            ahead = Q[s2, a2] if method == "sarsa" else Q[s2].max()
            Q[s, a] += cfg.lr * (r + cfg.gamma * ahead * (not cut) - Q[s, a])
            s, a, done = s2, a2, ended or cut
    return [], Q

control(gym.make(WORLD := "FrozenLake-v1"), Config(), "q_learning")
Q[0, 1] += 0.5 * (1 - Q[0, 1])
"""


def test_students_may_use_all_that_the_starter_has_and_are_told_the_rest(tmp_path, capsys):
    source = (CHOOSE + SWITCHED).replace("choose", "draw_action")
    parts, files, printed = inferred(tmp_path, source, capsys)
    assert {part["algorithm"] for part in parts} == {"sarsa", "q-learning"}
    assert parts[0]["variants"] == {"truncation": "either"}
    settings = tomllib.loads(files["assignment.toml"])
    assert "pygments.token" in settings["imports"]
    assert settings["maze"][0]["world"] == "FrozenLake-v1"
    assert "report_every=7" in files["adapter.py"]
    assert "with your action values at index 1" in files["task.md"]
    assert "argmax" not in files["starter/hw.py"]
    assert "update of values. See hw.py, line 32." in printed


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("callable-agent", "return agent.tables"),
        ("rates-as-functions", "epsilon = 0,"),
    ],
)
def test_other_styles_need_no_editing(name, written):
    homework = infer(SOLUTIONS / name)
    assert homework.is_complete
    assert written.encode() in homework.files["adapter.py"] + homework.files["assignment.toml"]


def test_a_list_of_actions_suits_a_maze_whose_first_cell_is_a_goal(tmp_path):
    files = dict(infer(SOLUTIONS / "model-as-functions").files)
    assert b"...G\n" in files["assignment.toml"]
    files["assignment.toml"] = files["assignment.toml"].replace(b"...G\n", b"G...\n")
    write(tmp_path, files)
    assert (
        "1 of 1 case passed"
        in grader("check", tmp_path, tmp_path / "solution", "--no-practice").stdout
    )


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("hw.py", "def f(:", r"hw\.py:1: "),
        ("hw.py", "def mean(x):\n    return sum(x) / len(x)", "Found no learner or planner"),
        ("hw.ipynb", '{"cells": [', r"hw\.ipynb: "),
        ("hw.pdf", "", "neither a .py file"),
    ],
)
def test_what_is_no_solution_is_refused(tmp_path, name, content, complaint):
    with pytest.raises(UsageError, match=complaint):
        infer(write(tmp_path, {name: content}) / name)

"""A right learner for every algorithm, as example homework that is called through an adapter.

They share their names and their loop, so that one edit puts the same bug into any of them.
"""

import textwrap

_HEAD = """
import random

import numpy as np


def choose(row, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(row))
    return int(np.argmax(row))


def train(env, episodes, gamma, alpha, epsilon, more):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    other, model = q.copy(), {{}}
    for episode in range(episodes):
        state, _ = env.reset()
        action, done = choose({acts}[state], epsilon), False
        waiting, traces = [], np.zeros_like(q)
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            next_action = choose({acts}[next_state], epsilon)
{update}
            state, action = next_state, next_action
    return {acts}, []
"""
_ONE_STEP = """
td_target = reward if terminated else reward + gamma * {}
q[state, action] += alpha * (td_target - q[state, action])
"""
_N_STEPS = """
waiting.append((state, action, reward))
while len(waiting) >= more or (done and waiting):
    td_target = 0.0 if terminated else {}
    for _, _, reward in reversed(waiting):
        td_target = reward + gamma * td_target
    pair = waiting.pop(0)[:2]
    q[pair] += alpha * (td_target - q[pair])
"""
_MAX, _NEXT = "q[next_state].max()", "q[next_state, next_action]"
_UPDATES = {
    "q-learning": _ONE_STEP.format(_MAX),
    "sarsa": _ONE_STEP.format(_NEXT),
    "expected-sarsa": _ONE_STEP.format(
        f"((1 - epsilon) * {_MAX} + epsilon * q[next_state].mean())"
    ),
    "double-q": "\nif random.random() < 0.5:\n    q, other = other, q"
    + _ONE_STEP.format("other[next_state, q[next_state].argmax()]"),
    "n-step-sarsa": _N_STEPS.format(_NEXT),
    "n-step-q": _N_STEPS.format(_MAX),
    "sarsa-lambda": f"""
td_target = reward if terminated else reward + gamma * {_NEXT}
traces[state, action] += 1
q += alpha * (td_target - q[state, action]) * traces
traces *= gamma * more
""",
    "monte-carlo": """
waiting.append((state, action, reward))
td_target = 0.0
for *pair, reward in reversed(waiting) if done else ():
    td_target, pair = reward + gamma * td_target, tuple(pair)
    q[pair] += alpha * (td_target - q[pair])
""",
    "dyna-q": """
model[state, action] = reward, next_state, terminated
for pair in [(state, action), *random.choices(list(model), k=more)]:
    reward, after, ended = model[pair]
    td_target = reward if ended else reward + gamma * q[after].max()
    q[pair] += alpha * (td_target - q[pair])
""",
}
RIGHT = {
    name: _HEAD.format(
        acts="(q + other)" if name == "double-q" else "q",
        update=textwrap.indent(update.strip(), " " * 12),
    )
    for name, update in _UPDATES.items()
}

_MORE = {
    "n-step-sarsa": ("n", 3),
    "n-step-q": ("n", 3),
    "sarsa-lambda": ("lam", 0.8),
    "dyna-q": ("planning_steps", 5),
}
_CASES = """
[[maze]]
name = "lake"
points = 1
world = "FrozenLake-v1"

[[maze]]
name = "exam"
hidden = true
generate = { height = 4, width = 5 }
slip = { forward = 0.8, left = 0.1, right = 0.1 }
"""


def assignment_files(algorithm, keys="", named=None):
    """One part, `control`, with these further keys. `named` replaces the algorithm's name."""
    name, value = _MORE.get(algorithm, ("more", 0))
    rates = f"episodes = 100, alpha = 0.2, gamma = 0.9, epsilon = 0.3, {name} = {value}"
    return {
        "assignment.toml": 'title = "Homework"\n[[part]]\nname = "control"\nfile = "agent.py"\n'
        f'algorithm = "{named or algorithm}"\nparameters = {{ {rates} }}\n{keys}\n{_CASES}',
        "adapter.py": f"def control(student, env, episodes, alpha, gamma, epsilon, {name}):\n"
        f"    q, stats = student.train(env, episodes, gamma, alpha, epsilon, {name})\n"
        "    return q\n",
    }

"""Learners with one known mistake each, made by editing right ones in two coding styles."""

ARRAYS = """
import numpy as np

def choose(env, row, epsilon):
    if np.random.rand() < epsilon:
        return np.random.randint(env.action_space.n)
    return int(np.argmax(row))

def learn(env, episodes, alpha, gamma, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(episodes):
        s, _ = env.reset()
        a = choose(env, Q[s], epsilon)
        done = False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = choose(env, Q[s2], epsilon)
            future = FUTURE
            target = r if terminated else r + gamma * future
            Q[s][a] += alpha * (target - Q[s][a])
            s, a = s2, a2
    return Q
"""

LISTS = """
import random

class Agent:
    def __init__(self, env, rate, discount, explore):
        self.env, self.rate, self.discount, self.explore = env, rate, discount, explore
        self.n = env.action_space.n
        self.table = [[0.0] * self.n for _ in range(env.observation_space.n)]

    def act(self, state):
        row = self.table[state]
        if random.random() >= self.explore:
            return random.choice([move for move in range(self.n) if row[move] == max(row)])
        return self.env.action_space.sample()

    def update(self, state, move, reward, after, next_move, ending):
        old, row = self.table[state][move], self.table[after]
        ahead = FUTURE
        new = (1 - self.rate) * old + self.rate * (reward + self.discount * ahead)
        self.table[state][move] = new

    def episode(self):
        state = self.env.reset()[0]
        move = self.act(state)
        while True:
            after, reward, over, cut, _ = self.env.step(move)
            next_move = self.act(after)
            self.update(state, move, reward, after, next_move, over or cut)
            if over or cut:
                return
            state = after
            move = next_move

def learn(env, episodes, alpha, gamma, epsilon):
    agent = Agent(env, alpha, gamma, epsilon)
    for number in range(episodes):
        agent.episode()
    return agent.table
"""


def edited(source, *changes):
    """`changes` alternate between a text that must be there and what takes its place."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def _futures(in_arrays, in_lists):
    return edited(ARRAYS, "FUTURE", in_arrays), edited(LISTS, "FUTURE", in_lists)


_EVALUATE = "def evaluate(env, policy, episodes, alpha, gamma):"
_LEARN = "def learn(env, episodes, alpha, gamma, epsilon):"
RIGHT = {
    "q-learning": _futures("np.max(Q[s2])", "max(row)"),
    "sarsa": _futures("Q[s2][a2]", "row[next_move]"),
    "td-evaluation": (
        edited(
            ARRAYS,
            *(_LEARN, _EVALUATE, "FUTURE", "Q[s2]"),
            *(
                "choose(env, Q[s], epsilon)",
                "policy(s)",
                "choose(env, Q[s2], epsilon)",
                "policy(s2)",
            ),
            *(", env.action_space.n))", ",))"),
        ),
        edited(
            LISTS,
            *(_LEARN, _EVALUATE, "FUTURE", "row", "gamma, epsilon)", "gamma, policy)"),
            *("self.act(", "self.explore(", "[0.0] * self.n for", "0.0 for"),
        ),
    ),
}

_STEP = "Q[s][a] += alpha * (target - Q[s][a])"
_UPDATE = "self.update(state, move, reward, after, next_move, over or cut)"
_AGENT = "Agent(env, alpha, gamma,"

# For each code, the edits to ARRAYS and those to LISTS.
_ANY = {
    "no-discount": (("gamma * future", "future"), ("self.discount * ahead", "ahead")),
    "no-bootstrap": (
        ("r if terminated else r + gamma * future", "r"),
        (" + self.discount * ahead", ""),
    ),
    "wrong-gamma": (("gamma * future", "0.95 * future"), (_AGENT, "Agent(env, alpha, 0.99,")),
    "wrong-alpha": (("+= alpha", "+= 0.1"), (_AGENT, "Agent(env, 0.5, gamma,")),
    "alpha-gamma-swapped": (
        ("episodes, alpha, gamma", "episodes, gamma, alpha"),
        (_AGENT, "Agent(env, gamma, alpha,"),
    ),
    "alpha-complemented": (
        ("+= alpha", "+= (1 - alpha)"),
        ("(1 - self.rate) * old + self.rate *", "self.rate * old + (1 - self.rate) *"),
    ),
    "sign-error": (
        ("(target - Q[s][a])", "(Q[s][a] - target)"),
        ("reward + self", "reward - self"),
    ),
    "old-value-not-subtracted": (
        ("(target - Q[s][a])", "target"),
        ("(1 - self.rate) * old", "old"),
    ),
    "old-value-dropped": (("+= alpha", "= alpha"), ("(1 - self.rate) * old + ", "")),
    "old-value-subtracted-twice": (
        ("Q[s][a] += alpha", "Q[s][a] = (1 - alpha) * Q[s][a] + alpha"),
        ("* ahead)", "* ahead - old)"),
    ),
    "misplaced-bracket": (
        (_STEP, "Q[s][a] += alpha * (r + gamma * (future - Q[s][a]))"),
        ("(reward + self.discount * ahead)", "self.discount * (reward + ahead)"),
    ),
    "reward-dropped": (("else r + gamma", "else gamma"), ("reward + self", "self")),
    "terminal-update-skipped": (
        (_STEP, f"if not terminated: {_STEP}"),
        (_UPDATE, f"if over or cut: break\n            {_UPDATE}"),
    ),
    "truncated-update-skipped": (
        (_STEP, f"if terminated or not truncated: {_STEP}"),
        (_UPDATE, f"if cut: break\n            {_UPDATE}"),
    ),
    "truncation-as-terminal": (
        ("r if terminated", "r if done"),
        ("* ahead", "* ahead * (not ending)"),
    ),
    "state-not-advanced": (("s, a = s2, a2", "a = a2"), ("state = after", "pass")),
    "state-advanced-too-early": (
        (_STEP, f"s = s2\n            {_STEP}"),
        ("self.update(state,", "self.update(after,"),
    ),
    "integer-table": (
        ("    for episode in", "    Q = Q.astype(int)\n    for episode in"),
        ("= new", "= int(new)"),
    ),
    "nonzero-start": (("np.zeros(", "np.ones("), ("0.0", "random.random()")),
    "wrong-episode-count": (
        ("range(episodes)", "range(1, episodes)"),
        ("range(episodes)", "range(episodes + 1)"),
    ),
    "episode-abandoned": (
        ("done = terminated or truncated", "done = terminated or truncated or s2 == s"),
        ("while True", "for _ in range(8)"),
    ),
    "steps-past-the-end": (
        ("done = terminated or truncated", "done = terminated"),
        ("if over or cut:", "if over:"),
    ),
}

_RANDOM_MOVE = "np.random.randint(env.action_space.n)"
_CONTROL = {
    "shared-rows": (
        (
            "np.zeros((env.observation_space.n, env.action_space.n))",
            "[np.zeros(env.action_space.n)] * env.observation_space.n",
        ),
        (" for _ in range(env.observation_space.n)]", "] * env.observation_space.n"),
    ),
    "no-exploration": (("np.random.rand() < epsilon", "False"), (">= self.explore", ">= 0")),
    "epsilon-inverted": (("< epsilon", "> epsilon"), (">= self.explore", "< self.explore")),
    "wrong-epsilon": (("< epsilon", "< 0.2"), ("gamma, epsilon)\n", "gamma, 0.1)\n")),
    "epsilon-decays": (
        ("        done = False", "        done = False\n        epsilon *= 0.995"),
        (
            "        agent.episode()",
            "        agent.explore = epsilon * (1 - number / episodes)\n        agent.episode()",
        ),
    ),
    "biased-exploration": (
        (_RANDOM_MOVE, "np.random.randint(env.action_space.n - 1)"),
        (
            "self.env.action_space.sample()",
            "random.choice([m for m in range(self.n) if m != row.index(max(row))])",
        ),
    ),
    "not-epsilon-greedy": (("np.argmax(row)", "np.argmin(row)"), ("== max(row)", "== min(row)")),
}

_EXPECTED = (
    "(1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean()",
    "sum(v * (self.explore / self.n + (1 - self.explore) * (v == max(row)) / row.count(max(row)))"
    " for v in row)",
)
_OTHER_TARGETS = {
    "expected-sarsa": _futures(*_EXPECTED),
    "same-action-in-target": _futures("Q[s2][a]", "row[move]"),
}


def _made(interface, edits):
    return {
        code: tuple(
            edited(source, *one) for source, one in zip(RIGHT[interface], both, strict=True)
        )
        for code, both in edits.items()
    }


def _one_column(sources):
    """The same learners, with a number for each state in place of a row."""
    return tuple(
        source.replace("Q[s][a]", "Q[s]").replace("[state][move]", "[state]") for source in sources
    )


_CURRENT_STATE = (("future = Q[s2]", "future = Q[s]"), ("self.table[after]", "self.table[state]"))
_ONLY_SARSA = {
    "current-state-in-target": _CURRENT_STATE,
    "next-action-not-taken": (
        ("s, a = s2, a2", "s, a = s2, choose(env, Q[s2], epsilon)"),
        ("move = next_move", "move = self.act(state)"),
    ),
    "state-not-advanced": (("s, a = s2, a2", "pass"), ("state = after", "pass")),
}
_ONLY_TD = {
    "current-state-in-target": _CURRENT_STATE,
    "policy-not-followed": (
        ("policy(s2)", "env.action_space.sample()"),
        ("move = next_move", "pass"),
    ),
}

WRONG = {
    "q-learning": {
        **_made("q-learning", _ANY | _CONTROL),
        **_OTHER_TARGETS,
        "max-over-current-state": _futures("np.max(Q[s])", "max(self.table[state])"),
        "max-over-whole-table": _futures("Q.max()", "max(map(max, self.table))"),
        "min-instead-of-max": _futures("np.min(Q[s2])", "sorted(row)[0]"),
        "mean-instead-of-max": _futures("Q[s2].mean()", "sum(row) / self.n"),
        "argmax-instead-of-max": _futures(
            "np.argmax(Q[s2])", "max(range(self.n), key=row.__getitem__)"
        ),
        "max-clipped-at-zero": _futures("Q[s2].max(initial=0)", "max([0, *row])"),
        "sarsa-instead-of-q": RIGHT["sarsa"],
    },
    "sarsa": {
        **_made("sarsa", _ANY | _CONTROL | _ONLY_SARSA),
        **_OTHER_TARGETS,
        "q-instead-of-sarsa": RIGHT["q-learning"],
    },
    "td-evaluation": {
        code: _one_column(sources)
        for code, sources in _made("td-evaluation", _ANY | _ONLY_TD).items()
    },
}
"""For each interface and finding code, a source in each style."""

RIGHT["td-evaluation"] = _one_column(RIGHT["td-evaluation"])

"""Right learners in unusual styles. Each must get full marks and no finding."""

from wrong_learners import RIGHT, edited

_ZEROS = "np.zeros((env.observation_space.n, env.action_space.n))"
_ARGMAX = "int(np.argmax(row))"
_LOOP = "    for episode in range(episodes):\n"
_COIN = "np.random.rand() < epsilon"

# Edits that suit the array style of all three interfaces.
_ANY = {
    "float32": ("    for episode in", "    Q = Q.astype(np.float32)\n    for episode in"),
    "extra-resets": (_LOOP, f"    env.reset(seed=1)\n{_LOOP}        env.reset(seed=episode)\n"),
    "warm-up-step": (_LOOP, f"    env.reset()\n    env.step(0)\n{_LOOP}"),
    "trial-episode-after": (
        "    return Q",
        "    env.reset()\n    while not any(env.step(0)[2:4]):\n        pass\n    return Q",
    ),
    "progress-report": (
        _LOOP,
        f"{_LOOP}        if episode % (episodes // 100) == 0:\n            print(episode, Q)\n",
    ),
    "wrapped": (
        _LOOP,
        f"    import gymnasium\n    env = gymnasium.wrappers.RecordEpisodeStatistics(env)\n{_LOOP}",
    ),
    "tuples": ("return Q", "return tuple(Q)"),
}

_CONTROL = {
    "defaultdict-of-rows": (
        *("import numpy", "import collections\nimport numpy"),
        *(_ZEROS, "collections.defaultdict(lambda: np.zeros(env.action_space.n))"),
    ),
    "last-of-ties": (_ARGMAX, "len(row) - 1 - np.argmax(row[::-1])"),
    "close-ties": (_ARGMAX, "np.random.choice(np.flatnonzero(np.isclose(row, row.max())))"),
    "noisy-ties": (_ARGMAX, "np.argmax(row + 1e-9 * np.random.randn(len(row)))"),
    "own-seeded-generator": (
        *("def choose", "rng = np.random.default_rng(42)\n\ndef choose"),
        *("np.random.rand()", "rng.random()", "np.random.randint", "rng.integers"),
    ),
    "one-seed-for-all": (
        *("import numpy", "import random\nimport numpy"),
        *(_LOOP, f"    random.seed(0)\n    env.action_space.seed(0)\n{_LOOP}"),
        *(
            f"    if {_COIN}",
            "    move = env.action_space.sample()\n    if random.random() < epsilon",
        ),
        *("np.random.randint(env.action_space.n)", "move"),
    ),
    "by-probabilities": (
        f"    if {_COIN}",
        "    chances = np.full(len(row), epsilon / len(row))\n"
        "    chances[row == row.max()] += (1 - epsilon) / (row == row.max()).sum()\n"
        "    return np.searchsorted(chances.cumsum()[:-1], np.random.rand())\n"
        "    if False",
    ),
}

_CHOOSES_AFTER_UPDATING = ("s, a = s2, a2", "s, a = s2, choose(env, Q[s2], epsilon)")
_GREEDY_WHEN_CUT = ("future = Q[s2][a2]", "future = Q[s2].max() if truncated else Q[s2][a2]")


def _styles(interface, edits):
    arrays, lists = RIGHT[interface]
    unusual = {name: edited(arrays, *changes) for name, changes in edits.items()}
    return {"arrays": arrays, "lists-in-a-class": lists, **unusual}


UNUSUAL = {
    "q-learning": _styles(
        "q-learning", _ANY | _CONTROL | {"chooses-after-updating": _CHOOSES_AFTER_UPDATING}
    ),
    "sarsa": _styles("sarsa", _ANY | _CONTROL | {"greedy-when-truncated": _GREEDY_WHEN_CUT}),
    "td-evaluation": _styles("td-evaluation", _ANY),
}
"""For each interface, sources by the name of their style."""

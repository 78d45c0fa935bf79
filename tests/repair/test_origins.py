"""A mistake is shown where it was made, and a cause is given only where it is certain."""

import pytest
from edits import edited
from homework import RIGHT
from mending import ALPHA_FOR_GAMMA, FOLLOW_THROUGH, LEARNER, PLANNER, pointed

from grader.repair import judge

IN_A_SUBCLASS = (
    "\n\ndef learn(env, episodes, alpha, gamma, epsilon):\n    agent = Agent(",
    "\n\nclass Mine(Agent):\n    def __init__(self, env, lr, discount, eps):\n"
    "        super().__init__(env, discount, lr, eps)\n"
    "\n\ndef learn(env, episodes, alpha, gamma, epsilon):\n    agent = Mine(",
)
WITH_A_MASK = (
    ("s, a, r, s2):\n", "s, a, r, s2, over):\n        keep = int(over)\n"),
    ("self.gamma*np", "self.gamma*keep*np"),
    ("(s, a, r, s2)", "(s, a, r, s2, terminated)"),
)
IN_A_RECORD = (
    (
        "import numpy as np\n",
        "import numpy as np\nfrom collections import namedtuple\n"
        'Step = namedtuple("Step", "s a r s2")\n',
    ),
    ("agent.update(s, a, r, s2)", "t = Step(s2, a, r, s)\n            agent.update(*t)"),
)


def sentences(graded):
    return " ".join(one.about_lines for one in graded.result.cases[0].findings)


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ([IN_A_SUBCLASS], "Line 21 has `discount` and `lr` the wrong way round."),
        (WITH_A_MASK, "In line 15, `over` is the opposite of what is needed."),
        (IN_A_RECORD, "Line 29 has `s2` and `s` the wrong way round."),
    ],
)
def test_a_mistake_is_mended_where_it_was_made_and_not_where_it_shows(grade, changes, sentence):
    graded = grade(edited(LEARNER, *changes))
    assert sentences(graded) == sentence
    assert len(graded.changed) == 2


def test_an_edit_that_may_only_make_up_for_another_line_is_given_no_cause(grade):
    source = edited(
        LEARNER,
        ("    def act", "        self.training = bool(0)\n\n    def act"),
        ("if np.random.rand()", "if self.training and np.random.rand()"),
    )
    graded = grade(source)
    assert sentences(graded).startswith("A fix changes `")
    assert pointed(graded.result) == {"no-exploration": [9, 12]}


def test_a_line_that_is_only_shown_beside_an_edit_earns_no_follow_through(grade):
    """The edit is to a line of the starter, though a line of the student's own is marked too."""
    guard = "if self.training and np.random.rand() < self.epsilon:"
    source = edited(
        LEARNER,
        ("    def act", "        self.training = bool(0)\n\n    def act"),
        ("if np.random.rand() < self.epsilon:", guard),
    )
    assert grade(source, FOLLOW_THROUGH).result.follow_through
    assert not grade(source, FOLLOW_THROUGH, starter=guard).result.follow_through


def test_a_nested_function_is_given_the_rate_of_the_function_around_it(grade):
    nested = (
        "\n    def act(row):\n        if np.random.rand() < alpha:\n"
        "            return np.random.randint(4)\n        return np.argmax(row)\n\n"
    )
    source = edited(
        LEARNER, ("    for _ in", nested + "    for _ in"), ("agent.act(s)", "act(agent.q[s])")
    )
    graded = grade(source)
    assert sentences(graded) == "Line 23 uses `alpha`. It should use epsilon."
    assert graded.changed[1:] == ["+        if np.random.rand() < epsilon:"]


def test_the_variable_that_planning_loses_is_the_one_that_is_named(grade):
    planning = (
        "            seen[s, a] = r, s2\n            s, done = s2, terminated or truncated\n"
        "            for _ in range(n):\n"
        "                s, a = list(seen)[np.random.randint(len(seen))]\n"
        "                agent.update(s, a, *seen[s, a])\n"
    )
    source = edited(
        LEARNER,
        ("epsilon):\n    agent", "epsilon, n):\n    seen = {}\n    agent"),
        ("            s, done = s2, terminated or truncated\n", planning),
    )
    assert sentences(grade(source, part="dyna")).startswith("Line 32 overwrites `s`, which")


def test_a_test_of_first_visits_is_mended_and_not_deleted(grade):
    returns = (
        "            steps.append((s, a, r))\n            s, done = s2, terminated or truncated\n"
        "        for t, (s, a, _) in enumerate(steps):\n"
        "            if (s, a) in [one[:2] for one in steps[:t]]:\n                break\n"
        "            g = sum(gamma**k * one[2] for k, one in enumerate(steps[t:]))\n"
        "            agent.q[s, a] += alpha * (g - agent.q[s, a])\n"
    )
    source = edited(
        LEARNER,
        ("done = False", "done, steps = False, []"),
        ("            agent.update(s, a, r, s2)\n", ""),
        ("            s, done = s2, terminated or truncated\n", returns),
    )
    changed = grade(source, part="returns").changed
    assert [line[1:].strip() for line in changed] == ["break", "continue"]


def test_the_traces_are_not_taken_for_the_table(grade, monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 3)
    source = edited(RIGHT["sarsa-lambda"], ("q[next_state, next_action]", "q[state, next_action]"))
    assert "gamma * q[next_state, next_action]" in grade(source, part="traces").changed[1]


def test_a_fix_must_also_break_ties_rightly(grade):
    ties = (
        "        best = np.flatnonzero(self.q[s] == self.q[s].max())\n"
        "        if len(best) > 1:\n            return np.random.randint(len(best))\n"
        "        return best.item()\n"
    )
    graded = grade(
        edited(LEARNER, ALPHA_FOR_GAMMA, ("        return np.argmax(self.q[s])\n", ties))
    )
    assert "+            return best[np.random.randint(len(best))]" in graded.changed
    assert "`np.random.randint(len(best))` is a position in `best`" in sentences(graded)


def test_the_one_of_a_mask_is_not_taken_for_a_missing_gamma(grade):
    source = edited(
        LEARNER,
        ("s, a, r, s2):\n", "s, a, r, s2, over):\n        best = np.max(self.q[s2])\n"),
        ("self.gamma*np.max(self.q[s2])", "best*(1 - over)"),
        ("agent.update(s, a, r, s2)", "agent.update(s, a, r, s2, terminated)"),
    )
    assert "(1 - over)" in grade(source).changed[1]


def test_a_random_action_that_is_drawn_and_not_kept_is_the_line_that_is_shown(grade):
    source = edited(
        LEARNER,
        (
            "        if np.random.rand()",
            "        a = np.argmax(self.q[s])\n        if np.random.rand()",
        ),
        ("return np.random.randint(4)", "np.random.randint(4)"),
        ("return np.argmax(self.q[s])", "return a"),
    )
    assert grade(source).changed[1:] == ["+            a = np.random.randint(4)"]


def test_a_count_that_is_one_too_high_is_mended_at_its_test(grade):
    counted = (
        "\n\nclass Budget:\n    def __init__(self, size):\n        self.size, self.used = size, 0\n"
        "\n    def is_left(self):\n        self.used += 1\n        return self.used < self.size\n"
        "\n\ndef learn("
    )
    source = edited(
        LEARNER,
        ("\n\ndef learn(", counted),
        (
            "    for _ in range(episodes):",
            "    budget = Budget(episodes)\n    while budget.is_left():",
        ),
    )
    assert grade(source).changed[1:] == ["+        return self.used <= self.size"]


DECAYS = (
    "    return agent.q",
    "        agent.epsilon = max(0.1, agent.epsilon * 0.9)\n    return agent.q",
)


def test_an_action_that_is_never_explored_is_noticed_under_a_small_epsilon(grade):
    assert not grade(edited(LEARNER, DECAYS), part="decay").result.cases[0].findings
    graded = grade(edited(LEARNER, DECAYS, ("randint(4)", "randint(1, 4)")), part="decay")
    assert list(pointed(graded.result)) == ["biased-exploration"]
    assert graded.changed[1:] == ["+            return np.random.randint(0, 4)"]


def test_a_planners_fix_must_also_pass_on_a_practice_case(grade, searches):
    generated = '[[maze]]\nname = "drawn"\nhidden = true\ngenerate = { height = 4, width = 5 }'
    assert grade(edited(PLANNER, ("V[s2]", "V[s]")), generated, part="planning").result.fix
    (search,) = searches
    assert [(case.hidden, case.maze.height) for case in search.others] == [(False, 4)]

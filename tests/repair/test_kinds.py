"""The search prefers the natural edit, and says what is wrong with the line."""

import pytest
from edits import codes, edited, graded, solution
from mending import FOLLOW_THROUGH, LEARNER, PLANNER, pointed

from grader.repair import judge


def test_a_telltale_slip_is_fixed_though_another_bug_hides_it(grade, monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 20)
    source = edited(
        PLANNER,
        ("V[s2]", "V[s]"),
        ("    for sweep", "    Q = [[0.0] * len(P[0])] * len(P)\n    for sweep"),
        ("q = [0.0] * len(P[s])", "q = Q[s]\n            q[:] = [0.0] * len(q)"),
        ("            V[s] = max(q)", "        V = [max(row) for row in Q]"),
    )
    added = [line[1:].strip() for line in grade(source, part="planning").changed if line[0] == "+"]
    assert added == [
        "Q = [[0.0] * len(P[0]) for _ in range(len(P))]",
        "q[a] += p * (r + gamma * V[s2])",
    ]


@pytest.mark.parametrize(
    ("change", "sentence", "added"),
    [
        (
            (
                "while not done:",
                "for step in range(5):\n            if done:\n                break",
            ),
            "Line 24 gives an episode a limit of its own, `range(5)`.",
            ["while True:"],
        ),
        (
            ("            agent.update", "            r = max(r, -1)\n            agent.update"),
            "Line 27 changes the reward.",
            [],
        ),
        (
            ("        if np.random", "        np.random.seed(1)\n        if np.random"),
            "Line 10 seeds the random numbers each time that it runs",
            ["np.random.seed()"],
        ),
    ],
)
def test_what_was_added_to_the_algorithm_is_taken_out(grade, change, sentence, added):
    graded = grade(edited(LEARNER, change))
    assert any(one.about_lines.startswith(sentence) for one in graded.result.cases[0].findings)
    assert [line[1:].strip() for line in graded.changed if line[0] == "+"] == added


def test_a_misspelt_name_is_corrected_and_no_line_is_added(grade):
    source = edited(
        LEARNER,
        (
            "s, done = s2, terminated or truncated",
            "ss = s2\n            done = terminated or truncated",
        ),
    )
    graded = grade(source)
    assert pointed(graded.result) == {"state-not-advanced": [28]}
    assert [line[1:].strip() for line in graded.changed] == ["ss = s2", "s = s2"]


def test_an_action_that_is_left_over_is_not_blamed_on_epsilon(grade):
    source = edited(
        LEARNER,
        ("    for _ in range(episodes):", "    a = agent.act(0)\n    for _ in range(episodes):"),
        ("            a = agent.act(s)\n", ""),
        ("            s, done =", "            a = agent.act(s2)\n            s, done ="),
    )
    result = grade(source).result
    assert result.fix
    assert list(pointed(result)) == ["not-epsilon-greedy"]


def test_an_update_that_no_small_edit_mends_is_written_anew(grade, monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 10)
    source = edited(
        LEARNER,
        (
            "q[s, a] += self.alpha * (aim - self.q[s, a])",
            "q += self.alpha * (aim - self.q[s, a]) / 9",
        ),
    )
    result = grade(source, FOLLOW_THROUGH).result
    assert [15, 16] in pointed(result).values()
    assert "self.q[s, a] += self.alpha * (r + self.gamma * np.max(self.q[s2])" in result.fix
    assert result.follow_through == ()


def test_a_rate_that_is_kept_in_a_dict_is_used_in_the_fix(grade):
    source = edited(
        LEARNER,
        ("self.alpha, self.gamma, self.epsilon = alpha,", "self.c, self.gamma, self.epsilon = c,"),
        ("(self, env, alpha,", "(self, env, c,"),
        ("Agent(env, alpha,", 'Agent(env, {"lr": alpha},'),
        ("self.alpha * (aim - self.q[s, a])", "aim - self.q[s, a]"),
    )
    assert grade(source).changed[1].endswith('+= self.c["lr"] * (aim - self.q[s, a])')


def test_a_fix_does_not_hide_a_mistake_at_a_cut_off_by_playing_on(grade, monkeypatch):
    offered = judge.Judge.proposals
    monkeypatch.setattr(
        judge.Judge,
        "proposals",
        lambda *given: (one for one in offered(*given) if one.kind == "extra-condition"),
    )
    masked = "aim = r+self.gamma*np.max(self.q[s2])*(not over)"
    source = edited(
        LEARNER,
        ("aim = r+self.gamma*np.max(self.q[s2])", masked),
        ("update(self, s, a, r, s2)", "update(self, s, a, r, s2, over)"),
        ("            agent.update(s, a, r, s2)\n", ""),
        (
            "s, done = s2, terminated or truncated",
            "done = terminated or truncated\n"
            "            agent.update(s, a, r, s2, done)\n            s = s2",
        ),
    )
    result = grade(source).result
    assert list(pointed(result)) == ["truncation-as-terminal"]
    assert "-            done = terminated or truncated" not in (result.fix or "")


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        (
            ("agent.update(s, a, r, s2)", "agent.update(s, r, a, s2)"),
            "Line 27 has `r` and `a` the wrong way round.",
        ),
        (("np.argmax(self.q[s])", "int(np.max(self.q[s]))"), "Line 12 calls `max`, which gives"),
        (("return agent.q", "return agent.q, agent"), "Line 29 returns `agent.q, agent`, which"),
    ],
)
def test_a_slip_that_crashes_far_away_is_found_at_once(grade, monkeypatch, change, sentence):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 8)
    (finding,) = grade(edited(LEARNER, change)).result.cases[0].findings
    assert finding.about_lines.startswith(sentence)


def test_one_episode_too_many_is_not_taken_for_a_table_that_starts_wrong():
    unlucky = ("default_rng()", "default_rng(11)")  # With it, no replay fits the extra episode.
    source = solution("sarsa", ("range(episodes)", "range(episodes + 1)"), unlucky)
    assert codes(graded("sarsa", "classic", source)) == ["wrong-episode-count"]


def test_a_running_total_is_replaced_where_it_is_used(grade):
    source = edited(
        LEARNER,
        ("done = False", "done, total = False, 0"),
        ("agent.update(s, a, r, s2)", "total += r\n            agent.update(s, a, total, s2)"),
    )
    assert [line[1:].strip() for line in grade(source).changed] == [
        "agent.update(s, a, total, s2)",
        "agent.update(s, a, r, s2)",
    ]

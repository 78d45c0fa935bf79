"""The search for faulty lines and a fix, in the real sandbox."""

import pickle
from dataclasses import dataclass

import pytest
from edits import edited
from harness import CLASSIC, MIRRORED, SECRET, write
from notebooks import notebook

from grader.assignment import materials
from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.batch.single import OnDisk
from grader.grading import disclosure, searching
from grader.grading.inline import Inline
from grader.grading.schedule import Examined, KeptInMemory, Scheduler
from grader.repair import attempt, judge

LEARNER = """\
import numpy as np


class Agent:
    def __init__(self, env, alpha, gamma, epsilon):
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
        self.q = np.zeros((env.observation_space.n, env.action_space.n))

    def act(self, s):
        if np.random.rand() < self.epsilon:
            return np.random.randint(4)
        return np.argmax(self.q[s])

    def update(self, s, a, r, s2):
        aim = r+self.gamma*np.max(self.q[s2])  # Café rule.
        self.q[s, a] += self.alpha * (aim - self.q[s, a])


def learn(env, episodes, alpha, gamma, epsilon):
    agent = Agent(env, alpha, gamma, epsilon)
    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = agent.act(s)
            s2, r, terminated, truncated, _ = env.step(a)
            agent.update(s, a, r, s2)
            s, done = s2, terminated or truncated
    return agent.q
"""
PLANNER = """\
def solve(P, gamma):
    V = [0.0] * len(P)
    for sweep in range(100):
        for s in P:
            q = [0.0] * len(P[s])
            for a in P[s]:
                for p, s2, r, _ in P[s][a]:
                    q[a] += p * (r + gamma * V[s2])
            V[s] = max(q)
    return V
"""
ADAPTER = """
def control(student, env, episodes, alpha, gamma, epsilon):
    return student.learn(env, episodes, alpha, gamma, epsilon)

def planning(student, P, gamma):
    return student.solve(P, gamma)
"""
PARTS = {
    "control": 'algorithm = "q-learning"\n'
    "parameters = { episodes = 40, alpha = 0.2, gamma = 0.9, epsilon = 0.3 }",
    "planning": 'algorithm = "value-iteration"\nweights = { policy = 0 }',
}
ALPHA_FOR_GAMMA = ("r+self.gamma*", "r+self.alpha*")
FOLLOW_THROUGH = "[follow_through]\ndeduction = 0.2"


@dataclass
class Graded:
    assignment: object
    examined: Examined

    @property
    def result(self):
        return self.examined.result

    @property
    def students(self):
        done = self.examined
        return disclosure.for_student(self.assignment, done.result, done.cases, done.files).result

    @property
    def changed(self):
        return [line for line in self.result.fix.splitlines()[2:] if line[0] in "+-"]


def pointed(result):
    """The lines of each finding on the public case."""
    return {one.code: [line.line for line in one.lines] for one in result.cases[0].findings}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    """Runs and searches are kept from test to test."""
    kept = KeptInMemory()

    def grade(source, settings="", part="control", name="hw.py", starter="", public=True):
        folder = tmp_path_factory.mktemp("repair")
        text = (
            f'title = "Test"\n{settings}\n[[part]]\nname = "{part}"\nfile = "hw.py"\n'
            f'{PARTS[part]}\n[[maze]]\nname = "public"\nhidden = {str(not public).lower()}\n'
            f"{CLASSIC}"
            f'[[maze]]\nname = "exam"\nhidden = true\n{MIRRORED}'
        )
        files = {"assignment.toml": text, "adapter.py": ADAPTER, "starter/hw.py": starter}
        assignment = load(str(write(folder / "course", files)))
        data = source if isinstance(source, bytes) else source.encode()
        handed_in = OnDisk(write(folder / "ann", {name: data}), materials.expected(assignment))
        cases = Cases(assignment, SECRET.encode()).all()
        scheduler = Scheduler(assignment, cases, Inline(assignment), kept, must_confine=False)
        return Graded(assignment, *scheduler.examine([handed_in]))

    return grade


@pytest.fixture
def searches(monkeypatch):
    """Each search that is made."""
    made, run = [], searching.run
    monkeypatch.setattr(searching, "run", lambda search: made.append(search) or run(search))
    return made


def test_one_slip_gets_its_line_and_a_fix_that_keeps_the_formatting(grade, searches):
    source = edited(LEARNER, ALPHA_FOR_GAMMA).replace("\n", "\r\n")
    graded = grade(source)
    (finding,) = graded.result.cases[0].findings
    assert pointed(graded.result) == {"wrong-gamma": [15]}
    assert finding.about_lines == (
        "Line 15 multiplies the next value by `self.alpha` (0.29). It should use gamma (0.79)."
    )
    assert "+        aim = r+self.gamma*np.max(self.q[s2])  # Café rule.\r\n" in graded.result.fix
    assert len(graded.changed) == 2
    assert graded.result.one_edit_from_full_marks
    assert graded.result.score < 1

    assert grade(source).result == graded.result
    (search,) = searches  # The second grading took it from the store.
    sent = pickle.loads(pickle.dumps(search))  # As to a worker of a cluster.
    assert sent.key == search.key
    assert [case.name for case in (sent.failed.case, *sent.others)] == ["public"]


@pytest.mark.parametrize(
    ("show", "lines", "has_fix"),
    [("cause", [], False), ("lines", [15], False), ("fix", [15], True)],
)
def test_students_see_what_the_assignment_allows(grade, show, lines, has_fix):
    source = edited(LEARNER, ALPHA_FOR_GAMMA).replace("\n", "\r\n")
    graded = grade(source, f'[feedback]\nshow = "{show}"')
    assert pointed(graded.students) == {"wrong-gamma": lines}
    assert bool(graded.students.fix) == has_fix
    assert graded.result.fix
    assert not graded.students.one_edit_from_full_marks


def test_a_part_without_a_public_case_is_searched_on_a_practice_case(grade, searches):
    graded = grade(edited(LEARNER, ALPHA_FOR_GAMMA), public=False)
    assert pointed(graded.result) == pointed(graded.students) == {"wrong-gamma": [15]}
    assert graded.result.one_edit_from_full_marks
    assert [one.name for one in graded.result.cases] == ["public", "exam"]
    (search,) = searches
    assert [(case.name, case.hidden) for case in (search.failed.case, *search.others)] == [
        ("practice-public", False)
    ]


def test_a_right_learner_is_not_searched(grade, searches):
    result = grade(LEARNER, FOLLOW_THROUGH).result
    assert (result.score, result.fix, pointed(result), searches) == (1, None, {}, [])


def test_a_crash_does_not_hide_the_bug_behind_it(grade):
    graded = grade(edited(LEARNER, ("s, _ = env", "s = env"), ("np.max(", "np.argmax(")))
    assert pointed(graded.result) == {"faulty-line": [22], "argmax-instead-of-max": [15]}
    assert [line[1:].strip() for line in graded.changed if line[0] == "+"] == [
        "aim = r+self.gamma*np.max(self.q[s2])  # Café rule.",
        "s, _ = env.reset()",
    ]
    assert not graded.result.one_edit_from_full_marks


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
    assert [16] in pointed(result).values()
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


def test_a_planner_in_a_notebook_is_fixed_in_its_cell(grade):
    source = edited(PLANNER, ("q[a] +=", "q[a] ="), ("for s in P:", "for s in P"))
    graded = grade(notebook("md:Homework", "import math", source), part="planning", name="hw.ipynb")
    lines = {(n.file, n.cell, n.line) for f in graded.result.cases[0].findings for n in f.lines}
    assert lines == {("hw.ipynb", 3, 4), ("hw.ipynb", 3, 8)}
    assert graded.result.fix.startswith("--- hw.ipynb, cell 3\n")
    added = [line[1:] for line in graded.changed if line[0] == "+"]
    assert added == [PLANNER.splitlines()[3], PLANNER.splitlines()[7]]


def test_follow_through_scores_the_fixed_program_less_a_share(grade):
    source = edited(PLANNER, ("q[a] +=", "q[a] ="))
    assert grade(source, part="planning").result.score == 0
    result = grade(source, FOLLOW_THROUGH, "planning").result
    assert (result.score, [mark.edits for mark in result.follow_through]) == (0.8, [1])
    assert grade(source, FOLLOW_THROUGH, "planning", starter=source + "# Yours.").result.score == 0


def test_follow_through_never_lowers_a_score(grade):
    source = edited(LEARNER, ALPHA_FOR_GAMMA).replace("\n", "\r\n")
    score = grade(source, "[follow_through]\ndeduction = 0.95").result.score
    assert score == grade(source).result.score > 0.05


def test_follow_through_gives_nothing_for_an_algorithm_that_we_wrote(grade):
    source = edited(LEARNER, ("+= self.alpha * (aim - self.q[s, a])", "= aim"))
    result = grade(source, FOLLOW_THROUGH).result
    assert "+        self.q[s, a] += self.alpha * (aim - self.q[s, a])\n" in result.fix
    assert (result.follow_through, result.one_edit_from_full_marks) == ((), False)


def test_without_a_fix_the_likeliest_lines_are_shown(grade, monkeypatch):
    monkeypatch.setattr(judge, "MAX_CANDIDATES", 1)
    result = grade(edited(PLANNER, ("V[s2]", "V[s]")), part="planning").result
    (finding,) = result.cases[0].findings
    assert (result.fix, finding.lines_are_guessed, finding.lines[0].line) == (None, True, 8)
    assert len(finding.lines) <= 5


def test_a_search_that_fails_changes_nothing(grade, monkeypatch):
    monkeypatch.setattr(attempt, "repair", lambda *_: 1 / 0)
    result = grade(edited(PLANNER, ("gamma * V", "0.5 * V")), FOLLOW_THROUGH, "planning").result
    assert (result.score, result.fix, pointed(result)) == (0, None, {"wrong-gamma": []})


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

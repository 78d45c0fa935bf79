"""kui-mdp in the real sandbox: what is accepted, what is named, and the course's table."""

import itertools
import random

import harness
import numpy as np
import pytest
from edits import built, codes, edited, run, written

from grader.assignment.loading import SHIPPED
from grader.core.errors import UsageError
from grader.core.records import Record
from grader.core.settings import Scoring
from grader.diagnosis.planning.maze_probes import hangs_on_ties
from grader.diagnosis.planning.problem import as_choices, problem_of
from grader.grading import scoring
from grader.sandbox import trial
from reference import Maze, Slip, generate_maze, q_from_values
from reference.matrices import DENSE_LIMIT

FOLDER = SHIPPED / "kui-mdp"
NEW = (FOLDER / "solution" / "mdp_agent.py").read_text(encoding="utf-8")
OLD = (FOLDER / "examples" / "good-old-api" / "mdp_agent.py").read_text(encoding="utf-8")
BOTH = {"value-iteration": 1.0, "policy-iteration": 1.0}

NEW_START = "{state: env.get_reward(state) for state in env.get_states()}"
NEW_MEAN = "sum(probability * self.values[next_state] for next_state, probability in outcomes)"
BUGS = {
    "no-discount": [
        edited(NEW, ("self.gamma * future", "future")),
        edited(OLD, ("discount_factor * max", "max")),
    ],
    "wrong-gamma": [
        edited(NEW, ("self.gamma * future", "self.gamma**2 * future")),
        edited(OLD, ("discount_factor * max", "0.8 * max")),
    ],
    "slip-ignored": [
        edited(NEW, (NEW_MEAN, "self.values[max(outcomes, key=lambda one: one[1])[0]]")),
    ],
    "min-instead-of-max": [
        edited(NEW, ("return max(self.env", "return min(self.env")),
        edited(OLD, ("max(options", "min(options")),
    ],
    "terminal-not-absorbing": [
        edited(
            NEW,
            ("get_non_terminal_states", "get_states"),
            ("[next_state]", "[next_state or state]"),
        ),
        edited(OLD, ("if problem.is_goal_state(s):", "if False:")),
    ],
    "terminal-reward-dropped": [
        edited(NEW, (NEW_START, "dict.fromkeys(env.get_states(), 0.0)")),
        edited(OLD, ("(s.x, s.y): s.reward", "(s.x, s.y): 0")),
    ],
    "step-reward-dropped": [
        edited(NEW, ("self.env.get_reward(state) + self.gamma", "self.gamma")),
        edited(OLD, ("new = s.reward + ", "new = ")),
    ],
    "stopped-after-few-sweeps": [
        edited(NEW, ("while change >= self.threshold", "if change >= self.threshold")),
        (FOLDER / "examples" / "aliased-values" / "mdp_agent.py").read_text(encoding="utf-8"),
    ],
    "repeated-outcomes-lost": [edited(NEW, ("in outcomes)", "in dict(outcomes).items())"))],
    "max-clipped-at-zero": [
        edited(
            NEW,
            (
                "max(self.q(state, action) for action in Action)",
                "max(0, *(self.q(state, a) for a in Action))",
            ),
        ),
        edited(OLD, ("max(options.values())", "max(0, *options.values())")),
    ],
    "swapped-coordinates": [
        edited(NEW, ("{state: self.best_action", "{State(state.c, state.r): self.best_action")),
        edited(
            OLD,
            ("    return policy\n\n\n", "    return {k[::-1]: a for k, a in policy.items()}\n\n\n"),
        ),
    ],
    "missing-states": [
        edited(
            NEW,
            (
                "self.best_action(state) for state in self.states",
                "self.best_action(state) for state in self.states[1:]",
            ),
        ),
    ],
}
WITHOUT_POLICY_ITERATION = "\nPolicyIterationAgent = find_policy_via_policy_iteration = None\n"


def on(maze, submission):
    assignment, case = built("kui-mdp", maze)
    return run(assignment, case, submission)


def credits(maze, record):
    assignment, case = built("kui-mdp", maze)
    return scoring.credits(assignment, case, record)


@pytest.mark.parametrize("maze", ["classic", "lopsided"])
@pytest.mark.parametrize("name", ["textbook", "good-old-api", "good-matrices", "good-few-sweeps"])
def test_a_correct_planner_gets_full_marks_and_no_finding(name, maze):
    record = on(maze, FOLDER / "examples" / name)
    assert (credits(maze, record), record.findings) == (BOTH, ())


@pytest.mark.parametrize(
    ("code", "source"),
    [(code, source) for code, sources in BUGS.items() for source in sources],
    ids=lambda value: value if len(value) < 40 else "new" if "kuimaze2" in value else "old",
)
def test_a_typical_bug_loses_points_and_is_named(code, source):
    record = on("ledge", source + WITHOUT_POLICY_ITERATION)
    assert credits("ledge", record)["value-iteration"] <= 0.5
    assert codes(record) == [code, "no-policy"]


@pytest.mark.parametrize("maze", ["uphill", "costs-only"])
def test_a_stopping_test_without_abs_loses_points_where_values_only_fall(maze):
    record = on(maze, edited(NEW, ("abs(", "(")))
    assert credits(maze, record)["value-iteration"] <= 0.5
    assert codes(record)[0] == "stopped-after-few-sweeps"


USUAL_SLIP = "zip(sorted(outcomes, key=lambda one: -one[1]), (0.8, 0.1, 0.1))"
HARD_CODED = {
    "gamma": ("self.gamma * future", "0.9 * future"),
    "slip": (NEW_MEAN, f"sum(p * self.values[to] for (to, _), p in {USUAL_SLIP})"),
    "step": ("self.env.get_reward(state) + self.gamma", "-4 + self.gamma"),
    "ends": (NEW_START, "{s: 100 if env.get_reward(s) > 0 else -100 for s in env.get_states()}"),
}


@pytest.mark.parametrize("constant", HARD_CODED)
def test_a_hard_coded_constant_shows_on_a_public_maze(constant):
    source = edited(NEW, HARD_CODED[constant])
    assert credits("classic", on("classic", source)) == BOTH
    assert max(credits("crosswind", on("crosswind", source)).values()) <= 0.5


def test_one_improvement_is_named_and_costs_policy_iteration_alone():
    record = on("ledge", edited(NEW, ("if not self.improve(policy):", "if self.improve(policy):")))
    assert codes(record) == ["stopped-after-one-improvement"]
    assert credits("ledge", record) == {"value-iteration": 1.0, "policy-iteration": 0.0}


def test_a_mistake_in_both_algorithms_explains_each_check_with_a_worked_state():
    found = on("ledge", FOLDER / "examples" / "ignores-slip").findings
    assert [(one.code, one.check) for one in found] == [("slip-ignored", name) for name in BOTH]
    worth = [row.split(" = ") for label, row in found[0].evidence if " action: " in label]
    assert [eval(terms) for terms, _ in worth] == pytest.approx([float(n) for _, n in worth], 1e-3)
    assert float(worth[0][1]) > float(worth[1][1])


EVALUATION = "self.sweep_until_settled(lambda state: self.q(state, policy[state]))"
ONE_SWEEP = "self.values.update({s: self.q(s, policy[s]) for s in self.states})"
IN_PLACE = "for s in self.states: self.values[s] = self.q(s, policy[s])"
RANDOM_START = (
    "dict.fromkeys(self.states, Action.UP)",
    "{s: __import__('random').choice(list(Action)) for s in self.states}",
)


@pytest.mark.parametrize(
    "changes", [[(EVALUATION, IN_PLACE)], [(EVALUATION, ONE_SWEEP), RANDOM_START]]
)
def test_evaluation_by_one_sweep_is_named_on_every_maze_that_it_fails(changes):
    found = [codes(on(maze, edited(NEW, *changes))) for maze in ("ledge", "two-goals", "costly")]
    assert {code for one in found for code in one} == {"one-sweep-evaluation"}


def test_tied_actions_that_take_turns_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "GRACE_SECONDS", 0.3)
    text = 'limits.seconds = 0.3\n[[maze]]\nname = "m"\nlayout = "G.S.G"\nrewards.goal = 100'
    last_best = "max(sorted(Action, key=lambda a: a == action), key=lambda a: self.q(state, a))"
    source = edited(
        NEW,
        ("best = self.best_action(state)", f"best = {last_best}"),
        ("self.q(state, best) > self.q(state, action) + 1e-9", "best != action"),
    )
    assignment, (case,) = written(tmp_path, "kui-mdp", text)
    assert codes(run(assignment, case, source)) == ["tied-actions-alternate"]


def test_ties_are_not_blamed_if_there_are_none_or_it_hangs_without_them():
    tied, untied = (problem_of(Maze((row,)), 0.9, 1e-4) for row in ("G.S.G", "GS.G"))
    assert not hangs_on_ties(tied, lambda problem: None)
    assert not hangs_on_ties(untied, lambda problem: as_choices(problem.solution.policy, 4))


def test_a_missing_algorithm_is_named_alone():
    absent, _ = on("classic", FOLDER / "examples" / "aliased-policy").findings
    assert "ValueIterationAgent" in absent.message and "Policy" not in absent.message


def test_a_mistake_outside_the_catalogue_gets_no_name():
    turned = "{s: Action((self.best_action(s) + (s.c == 4)) % 4) for s in self.states}"
    source = edited(NEW, ("{state: self.best_action(state) for state in self.states}", turned))
    assert codes(on("ledge", source)) == ["unknown-mistake"]


@pytest.mark.parametrize(
    "body",
    ["raise ValueError('marker')", "return 'marker'", "return dict.fromkeys(self.states, 7)"],
)
def test_one_algorithm_failing_does_not_cost_the_other(body):
    broken = f"\nclass ValueIterationAgent(Planner):\n    def find_policy(self):\n        {body}\n"
    record = on("classic", NEW + broken)
    assert credits("classic", record) == {"value-iteration": 0.0, "policy-iteration": 1.0}
    (finding,) = record.findings
    assert finding.code == "no-policy" and finding.subject == "Value iteration"
    assert finding.detail and "marker" not in finding.message + finding.hint


def test_with_no_policy_at_all_the_run_has_failed():
    assert on("classic", edited(NEW, ("self.gamma * future", "1 / 0"))).failure.status == "error"
    empty = on("classic", "x = 1")
    assert empty.failure.status == "invalid" and not empty.loaded


def test_passing_one_algorithm_off_as_the_other_is_flagged_to_staff_only():
    record = on("ledge", FOLDER / "examples" / "one-for-both")
    assert [(one.code, one.staff_only) for one in record.findings] == [("same-algorithm", True)]
    assert credits("ledge", record) == BOTH


@pytest.mark.parametrize("source", [NEW, OLD], ids=["new", "old"])
def test_both_forms_see_cell_rewards_and_uneven_slips(tmp_path, source):
    maze = """[[maze]]
    name = "toll"
    layout = "....\\nS..G\\n...."
    slip = { forward = 0.6, left = 0.35, backward = 0.05 }
    rewards = { step = -1, goal = 100 }
    cell_rewards = [{ row = 1, column = 2, reward = -90 }, { row = 0, column = 2, reward = -30 }]
    """
    assignment, (case,) = written(
        tmp_path, "kui-mdp", maze + "parameters.evaluation_epsilon = 0.01"
    )
    assert run(assignment, case, source).measures == BOTH


def test_the_picture_marks_the_wrong_states():
    assignment, case = built("kui-mdp", "classic")
    record = on("classic", FOLDER / "starter")
    figure, *_ = assignment.parts[0].interface.figures(case, record)
    cells = case.maze.cells
    # Russell and Norvig's 4x3 world at gamma 0.9: up is wrong in the top row and in these two.
    wrong = {(0, 0), (0, 1), (0, 2), (2, 1), (2, 3)}
    assert {cells[state] for state in figure.panels[0].marked} == wrong


def test_a_large_maze_accepts_the_same_actions_by_sweeps_as_by_exact_solving(monkeypatch):
    maze = generate_maze(25, 25, random.Random(0), dangers=5, slip=Slip(0.8, 0.1, 0.1))
    swept = problem_of.__wrapped__(maze, 0.9, 1e-4).accepted
    monkeypatch.setattr("grader.diagnosis.planning.problem._QUICK_SWEEPS", 0)
    assert len(swept) > DENSE_LIMIT and not swept.all()
    assert (swept == problem_of.__wrapped__(maze, 0.9, 1e-4).accepted).all()


def test_ties_are_accepted_and_nothing_else():
    problem = problem_of(Maze(("S.", ".G")), 0.9, 1e-6)
    assert problem.accepted[:3].astype(int).tolist() == [[0, 1, 1, 0], [0, 0, 1, 0], [0, 1, 0, 0]]


@pytest.mark.parametrize(("gamma", "epsilon"), [(0.5, 0.01), (0.9, 0.01), (0.999, 0.003)])
def test_every_policy_that_the_stopping_rule_can_give_is_accepted(gamma, epsilon):
    imperfect = 0
    for seed, start in itertools.product(range(8), (-3.0, 0.0, 3.0)):
        maze = generate_maze(7, 7, random.Random(seed), dangers=3, slip=Slip(0.7, 0.2, 0.1))
        problem = problem_of(maze, gamma, epsilon)
        values, change = np.full(problem.model.n_states, start), np.inf
        while change > epsilon:
            q = q_from_values(problem.model, values)
            values, change = q.max(axis=1), np.abs(q.max(axis=1) - values).max()
        chosen = as_choices(q.argmax(axis=1), 4)
        assert problem.share(chosen) == 1
        imperfect += problem_of(maze, gamma, 0.0).share(chosen) < 1
    assert imperfect, "these planners should need the allowance"


@pytest.mark.parametrize(
    ("share", "by_quality", "course_points"),
    [
        (1.0, 1.0, 2.5),
        (0.95, 0.5, 2.5),
        (0.94, 0.5, 2.0),
        (0.85, 0.375, 1.5),
        (0.8, 0.25, 1.0),
        (0.7, 0.0, 0.5),
        (0.69, 0.0, 0.0),
    ],
)
def test_both_rules_score_the_same_record(share, by_quality, course_points):
    assignment, case = built("kui-mdp", "classic")
    record = Record(measures={"value-iteration": share})
    own, course = (
        assignment.parts[0].interface.credit(case, record, Scoring(rule=rule))
        for rule in ("quality", "matching-actions")
    )
    assert own["value-iteration"] == pytest.approx(by_quality)
    assert 2.5 * course["value-iteration"] == pytest.approx(course_points)
    assert own["policy-iteration"] == course["policy-iteration"] == 0


CORRIDOR = '[[maze]]\nname = "m"\nhidden = true\nlayout = "S....G"\n'
CLASSIC = f'[[maze]]\nname = "m"\nhidden = true\n{harness.CLASSIC}'


def test_the_smallest_assignment_works_with_the_defaults(tmp_path):
    assignment, (case,) = written(tmp_path, "kui-mdp", CLASSIC)
    assert run(assignment, case, NEW).measures == BOTH


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        (CLASSIC, False),
        (CORRIDOR, True),
        (f'scoring.rule = "matching-actions"\n{CORRIDOR}', True),
        (f"parameters.epsilon = 0.5\n{CLASSIC}", True),
    ],
)
def test_a_maze_that_tells_little_can_be_used_with_a_warning(tmp_path, text, warns):
    assignment, (case,) = written(tmp_path, "kui-mdp", text)
    cautions = assignment.parts[0].interface.cautions(case)
    assert ["tells little" in one and "right" not in one for one in cautions] == [True] * warns


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"parameters.gamma = 1\n{CLASSIC}", r"parameters\.gamma: with gamma 1, correct"),
        (f"{CLASSIC}discount = 0.5", r"set parameters\.gamma"),
        (f'scoring.rule = "eighty-percent"\n{CLASSIC}', r"scoring\.rule: .* matching-actions"),
    ],
)
def test_a_meaningless_assignment_is_refused(tmp_path, text, words):
    with pytest.raises(UsageError, match=words):
        written(tmp_path, "kui-mdp", text)

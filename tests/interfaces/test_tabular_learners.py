"""`q-learning`, `sarsa` and `td-evaluation`, in the real sandbox.

The first two tests are a slice of benchmarks/diagnosis.py.
"""

import harness
import numpy as np
import pytest
from diagnosis import grade, hidden_case, outcome
from edits import codes, credits, worked
from right_learners import UNUSUAL
from wrong_learners import RIGHT, WRONG, edited

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError
from grader.findings.naming import UNKNOWN
from grader.grading import task
from grader.grading.scoring import score_case
from grader.intake.files import Files
from grader.replay.algorithms import ALGORITHMS

Q, SARSA, TD = (RIGHT[name][0] for name in ("q-learning", "sarsa", "td-evaluation"))
BUGS = [(interface, code) for interface, bugs in WRONG.items() for code in bugs]

ELSEWHERE = {
    "never-updated",
    "reset-state-ignored",
    "bootstraps-past-the-end",
    "wrong-algorithm",
    "done-inverted",
}
"""These have their examples below, in test_one_engine.py or in tests/courses."""

PLANNER = """
import numpy as np

def learn(env, episodes, alpha, gamma, epsilon):
    n, m = env.observation_space.n, env.action_space.n
    moves, rewards, tries = np.zeros((n, m, n)), np.zeros((n, m)), np.full((n, m), 1e-9)
    for _ in range(episodes):
        state, done = env.reset()[0], False
        while not done:
            action = env.action_space.sample()
            after, reward, terminated, truncated, _ = env.step(action)
            moves[state, action, after] += not terminated
            rewards[state, action] += reward
            tries[state, action] += 1
            state, done = after, terminated or truncated
    q = np.zeros((n, m))
    for _ in range(200):
        q = (rewards + gamma * moves @ q.max(axis=1)) / tries
    return q
"""


def on_classic(interface, source):
    return grade(interface, source, Cases(load(interface)).named("classic"))


def record_of(assignment, case, source):
    files = Files("agent.py", {"agent.py": source.encode()})
    return task.run(task.Task(assignment, case, files, 0, must_confine=False))


def own_assignment(folder, interface, maze):
    text = f'title = "Own"\ninterface = "{interface}"\n[[maze]]\nname = "own"\npoints = 1\n{maze}'
    return load(str(harness.write(folder, {"assignment.toml": text})))


@pytest.mark.parametrize(
    ("interface", "style"), [(name, style) for name in UNUSUAL for style in UNUSUAL[name]]
)
def test_a_right_learner_passes_with_no_finding(interface, style):
    assert outcome(interface, UNUSUAL[interface][style], seed=len(style) % 3) == ("passed", ())


@pytest.mark.parametrize(("interface", "code"), BUGS)
def test_a_known_bug_loses_points_and_is_named(interface, code):
    number = BUGS.index((interface, code))
    status, found = outcome(interface, WRONG[interface][code][number % 2], seed=number % 3)
    assert found == (code,)
    assert status in ("partial", "failed")


@pytest.mark.parametrize("interface", WRONG)
def test_every_mistake_in_the_catalogue_has_examples(interface):
    algorithm = ALGORITHMS[interface]
    known = {mistake.code for mistake, _ in algorithm.mistakes}
    assert known <= WRONG[interface].keys() | ELSEWHERE


@pytest.mark.parametrize(
    ("interface", "source"),
    [
        ("sarsa", Q),
        ("q-learning", SARSA),
        ("q-learning", edited(Q, "range(episodes)", "range(0)")),
        ("sarsa", edited(SARSA, "range(episodes)", "range(0)")),
        ("td-evaluation", edited(TD, "range(episodes)", "range(0)")),
        ("q-learning", PLANNER),
        ("sarsa", PLANNER),
    ],
    ids=["q-as-sarsa", "sarsa-as-q", "idle-q", "idle-sarsa", "idle-td", "planner-q", "planner-s"],
)
def test_an_impostor_fails_the_update_check(interface, source):
    result = grade(interface, source, hidden_case(interface, 0))
    assert credits(result)["update"] == 0
    assert result.steps or result.points == 0


def test_a_learner_that_is_right_only_on_the_probes_fails():
    source = edited(Q, "return Q", "return Q if episodes != 500 else 2 * Q")
    assert credits(on_classic("q-learning", source))["update"] == 0


def test_the_checks_are_scored_apart():
    undiscounted = credits(on_classic("q-learning", WRONG["q-learning"]["no-discount"][0]))
    inverted = credits(on_classic("q-learning", WRONG["q-learning"]["epsilon-inverted"][0]))
    assert (undiscounted["update"], undiscounted["exploration"]) == (0, 1)
    assert (inverted["update"], inverted["exploration"]) == (1, 0)


def test_a_named_bug_shows_a_step_that_can_be_worked_by_hand():
    (finding,) = on_classic("q-learning", WRONG["q-learning"]["wrong-gamma"][0]).findings
    step, gamma = finding.step, finding.facts["given"]
    assert f"gamma {gamma}" in step.run
    assert worked(step.working) == pytest.approx(step.expected, rel=1e-4)
    theirs = step.working.replace(f"+ {gamma} *", "+ 0.95 *")
    assert worked(theirs) == pytest.approx(step.theirs, rel=1e-4) != step.expected
    assert finding.detail == f"Your code used gamma = 0.95 where it should have used {gamma}."
    assert "0.95" not in finding.message + finding.hint


def test_shared_rows_show_the_entry_that_should_not_have_changed():
    (finding,) = on_classic("q-learning", WRONG["q-learning"]["shared-rows"][1]).findings
    assert "another entry" in finding.step.note
    assert finding.step.theirs < finding.step.expected == 0


def test_an_unknown_bug_gets_no_name_but_its_first_wrong_episode():
    source = edited(Q, "+= alpha", "+= (alpha / 3 if episode >= 7 else alpha)")
    (finding,) = on_classic("q-learning", source).findings
    assert (finding.code, finding.step.episode) == (UNKNOWN, 8)
    assert finding.step.expected != finding.step.theirs


def test_no_step_is_blamed_where_shorter_runs_are_no_prefixes():
    source = edited(
        Q, "+= alpha", "+= alpha**2", "    Q = ", "    np.random.seed(episodes)\n    Q = "
    )
    assignment = load("q-learning")
    only_on_the_case = edited(source, "alpha**2", "alpha ** (1 + (len(Q) > 9))")
    result = grade("q-learning", only_on_the_case, Cases(assignment).named("classic"))
    (finding,) = result.findings
    assert (finding.code, finding.step) == (UNKNOWN, None)
    assert [label for label, _ in finding.evidence] == ["Run", "Entry", "Expected", "Yours"]


def test_an_all_zero_table_was_never_updated_unless_zero_is_what_the_update_gives():
    unreturned = edited(Q, "return Q", "return np.zeros_like(Q)")
    assert codes(on_classic("q-learning", unreturned)) == ["never-updated"]
    unrewarded = edited(Q, "r if terminated else r + gamma", "0 if terminated else gamma")
    assert codes(on_classic("q-learning", unrewarded)) == ["reward-dropped"]


def test_two_bugs_at_once_are_both_named_each_with_its_own_step():
    source = edited(Q, "gamma * future", "future", "r if terminated", "r if done")
    result = on_classic("q-learning", source)
    assert codes(result) == ["no-discount", "truncation-as-terminal"]
    assert [finding.step.truncated for finding in result.findings] == [False, True]


@pytest.mark.parametrize("value", ["np.nan", "np.inf"])
@pytest.mark.parametrize("interface", RIGHT)
def test_a_table_that_is_not_finite_earns_nothing_and_can_be_drawn(interface, value):
    assignment, case = load(interface), hidden_case(interface, 0)
    source = edited(RIGHT[interface][0], "return Q", f"Q[0] = {value}\n    return Q")
    record = record_of(assignment, case, source)
    result = score_case(assignment, case, [record]).result
    assert (result.points, codes(result)) == (0, ["values-not-finite"])
    assert assignment.parts[0].interface.figures(
        case, record.model_validate_json(record.model_dump_json())
    )


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (("return Q", "return Q.T"), "invalid"),
        (("return Q", "pass"), "invalid"),
        (("def learn", "def train"), "invalid"),
        (("return Q", "assert len(Q) != 9\n    return Q"), "error"),
    ],
)
def test_no_table_is_a_failure(change, status):
    result = on_classic("q-learning", edited(Q, *change))
    assert result.status == status
    assert ("small test maze" in result.reason) == (status == "error")


def test_on_the_cliff_sarsa_keeps_off_the_edge_and_q_learning_does_not():
    assignment = load("sarsa")
    case = Cases(assignment).named("cliff")
    sarsa, q = (record_of(assignment, case, source) for source in (SARSA, Q))
    edge, right = slice(24, 35), 1
    assert (np.argmax(q.data["table"][edge], axis=1) == right).all()
    assert (np.argmax(sarsa.data["table"][edge], axis=1) == right).sum() < 6
    assert (sarsa.measures["update"], q.measures["update"]) == (1, 0)


@pytest.mark.parametrize(
    "world", ["FrozenLake-v1", "CliffWalking-v1", "Taxi", "windy-grid", "random-walk"]
)
@pytest.mark.parametrize("interface", RIGHT)
@pytest.mark.filterwarnings("ignore:.*latest versioned")  # Taxi's number depends on Gymnasium's.
def test_any_world_can_be_a_case(tmp_path, interface, world):
    maze = f'world = "{world}"\nparameters = {{ episodes = 100 }}'
    assignment = own_assignment(tmp_path, interface, maze)
    (case,) = Cases(assignment).all()
    record = record_of(assignment, case, RIGHT[interface][1])
    assert score_case(assignment, case, [record]).result.points == 1
    assert assignment.parts[0].interface.figures(case, record)


def test_td_evaluation_refuses_a_world_where_a_guess_would_do(tmp_path):
    maze = 'layout = "S..G"\nrewards = { step = 0 }\nparameters = { gamma = 1 }'
    with pytest.raises(UsageError, match="a guess would do"):
        Cases(own_assignment(tmp_path, "td-evaluation", maze)).all()


def test_td_evaluation_knows_the_random_walk():
    assignment = load("td-evaluation")
    case = Cases(assignment).named("random-walk")
    _, truth = (
        assignment.parts[0].interface.figures(case, record_of(assignment, case, TD))[0].panels
    )
    assert truth.values[1:6] == pytest.approx(np.arange(1, 6) / 6)  # Sutton and Barto, example 6.2

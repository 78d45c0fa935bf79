"""kui-rl in the real sandbox: right learners pass, and each bug gets its one finding."""

from pathlib import Path

import harness
import numpy as np
import pytest
from edits import codes, edited, run, written
from kui_learners import BEST, EPISODIC, NEW, OLD, READ_OFF, on

import reference
from grader.assignment.loading import SHIPPED
from grader.diagnosis.kui.training import counted_model
from reference.model_based import Experience

FIXTURES = Path(__file__).parents[1] / "fixtures" / "kui_rl"
EXAMPLES = SHIPPED / "kui-rl" / "examples"


# The table, then the first alpha and the gamma in its source, where a rule can be inferred.
SEEN = {
    "new-chatty": ("self.q_table", 0.5, 0.99),
    "new-counts-episodes": ("self.q_table", 1.0, 0.99),
    "new-decays-by-time": ("self.q", 0.42, 0.99),
    "new-learns-a-model": (None,),
    "new-leftover-imports": ("self.q_table", 0.5, 0.99),
    "new-sibling-modules": ("self.q_table.table",),
    "new-teleports": ("self.q_table",),
    "old-counts-steps": ("judging",),
    "old-replays-experience": ("q", 0.1, 0.99),
    "old-sandbox-leftovers": ("q_table",),
    "old-sibling-modules": ("learner.q",),
    "old-steps-after-done": ("table", 0.5, 0.99),
    "old-three-field-keys": ("q", 0.457, 1.0),
    "old-with-agent-class": ("self.q", 0.4, 0.995),
}

BUGS = [
    ("max-over-current-state", edited(NEW, (BEST, "max(q[state].values())"))),
    ("max-over-current-state", edited(OLD, ("max(row(seen[:2]))", "max(row(cell))"))),
    ("min-instead-of-max", edited(NEW, (BEST, "min(q[after].values())"))),
    ("same-action-in-target", edited(NEW, (BEST, "q[after][action]"))),
    ("old-value-not-subtracted", edited(NEW, (" - q[state][action])", ")"))),
    ("mean-instead-of-max", edited(NEW, (BEST, "sum(q[after].values()) / 4"))),
    ("argmax-instead-of-max", edited(OLD, ("max(row(seen[:2]))", "row(seen[:2]).argmax()"))),
    ("old-value-dropped", edited(NEW, ("+= self.alpha", "= self.alpha"))),
    ("misplaced-bracket", edited(OLD, ("0.15 * (reward", "(0.15 * reward"))),
    ("no-bootstrap", edited(OLD, ("0.97 *", "0 *"))),
    ("no-bootstrap", edited(NEW, ("self.gamma * future", "0"))),
    ("sign-error", edited(NEW, ("reward + self.gamma", "reward - self.gamma"))),
    ("sign-error", edited(OLD, ("+= 0.15", "-= 0.15"))),
    ("gamma-too-small", edited(NEW, ("= env, gamma, alpha", "= env, alpha, gamma"))),
    ("terminal-update-skipped", edited(NEW, ("+= self.alpha", "+= (not done) * self.alpha"))),
    (
        "values-not-finite",
        edited(NEW, ("space(), 0.0)", "space(), float('-inf'))"), ("< 0.3", "< 1")),
    ),
    ("policy-takes-minimum", edited(OLD, ("row(s).argmax()", "row(s).argmin()"))),
    ("policy-not-from-table", edited(NEW, (READ_OFF, "{s: max(q[s]) for s in q}"))),
    ("policy-not-from-table", edited(NEW, (READ_OFF, "{s: self.choose(s) for s in q}"))),
    ("swapped-coordinates", edited(OLD, ("{s: row(s)", "{s[::-1]: row(s)"))),
    ("missing-states", edited(OLD, ("get_all_states()}", "get_all_states()[25:]}"))),
    ("stopped-too-early", edited(NEW, ("25_000", "2000"))),
    ("never-reached-goal", edited(OLD, ("if done else seen", "if step % 8 == 0 else seen"))),
    ("steps-past-the-end", edited(OLD, ("(env.reset() if done else seen)", "seen"))),
    ("took-no-steps", edited(NEW, ("25_000", "0"))),
    (
        "experience-was-enough",
        edited(NEW, ("self.alpha * (", "0 * ("), ("< 0.3", "< 1"), ("25_000", "90_000")),
    ),
]


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.iterdir()))
def test_a_correct_learner_passes_with_no_finding_and_is_read_rightly(name):
    record = on("ledge", FIXTURES / name)
    assert record.quality >= 0.9 and record.findings == ()
    table, *settings = SEEN[name]
    assert record.data.get("table_name") == table
    if rule := record.data.get("rule"):
        assert rule["name"] == "q-learning" and rule["gamma"] == settings[1]
        assert rule["alpha"] == pytest.approx(settings[0], abs=0 if rule["constant"] else 0.003)
    assert bool(rule) == bool(settings)


@pytest.mark.parametrize(("code", "source"), BUGS, ids=[code for code, _ in BUGS])
def test_a_bug_gets_its_one_finding(code, source):
    record = on("ledge", source)
    assert record.quality < 0.9 and codes(record) == [code]


def test_a_learner_that_settles_on_its_first_route_explored_too_little(tmp_path):
    maze = """[[maze]]
    name = "two-goals"
    layout = "G.....\\n......\\n.S...G"
    cell_rewards = [{ row = 2, column = 5, reward = 10 }]
    """
    assignment, (case,) = written(tmp_path, "kui-rl", maze)
    record = run(assignment, case, edited(NEW, ("< 0.3", "< 0")))
    assert codes(record) == ["explored-too-little"]


@pytest.mark.parametrize(
    ("code", "alpha", "episodes"),
    [("alpha-too-large", 1, 250), ("alpha-too-large", 1, 2500), ("alpha-too-small", 0.001, 250)],
)
def test_alpha_is_blamed_where_another_would_have_worked(code, alpha, episodes):
    source = edited(EPISODIC, ("+= 0.1", f"+= {alpha}"), ("< 250", f"< {episodes}"))
    assert codes(on("long-way", source)) == [code]


def test_a_right_update_is_not_blamed_on_a_maze_that_needs_more_steps(tmp_path):
    rows = ["S" + "." * 23, *["." * 24] * 10, "#" * 18 + "." * 6, *["." * 24] * 11, "G" + "." * 23]
    maze = harness.CLASSIC.replace("...G\n.#.D\nS...", "\n".join(rows))
    assignment, (case,) = written(tmp_path, "kui-rl", f'[[maze]]\nname = "hall"\n{maze}')
    source = edited(EPISODIC, ("episodes < 250", "time.time() - began < 19"))
    (finding,) = run(assignment, case, source).findings
    assert finding.code == "stopped-too-early" and "already train until" in finding.hint


@pytest.mark.parametrize(
    ("returned", "advice"), [("q", "You return your Q-table"), (f"{READ_OFF}, q", "several values")]
)
def test_returning_something_else_than_a_policy_gets_its_own_advice(returned, advice):
    failure = on("classic", edited(NEW, (READ_OFF, returned), ("25_000", "50"))).failure
    assert failure.status == "invalid" and advice in failure.hint


def test_a_wrong_update_shows_a_worked_step_that_adds_up():
    (finding,) = on("ledge", EXAMPLES / "wrong-update").findings
    step = finding.step
    assert step.expected == pytest.approx(eval(step.working), rel=1e-3)
    assert step.theirs != pytest.approx(step.expected, rel=1e-3)
    assert "+ 0.1 * (" in step.working and "+ 0.9 * " in step.working
    assert "alpha 0.1 and gamma 0.9." in finding.detail


IN_A_HELPER = (
    (BEST, "self.value(state)"),
    (
        "    def choose",
        "    def value(self, s):\n        return max(self.q_table[s].values())\n\n    def choose",
    ),
)


@pytest.mark.parametrize(
    ("source", "starts"),
    [
        (edited(NEW, *IN_A_HELPER), ["return max(self.q_table[s]", "future =", "q[state][action]"]),
        (edited(OLD, ("+= 0.15", "= 0.15")), ["return values[cell]", "row(cell)[action] = "]),
    ],
)
def test_a_wrong_update_points_at_its_lines(source, starts):
    (finding,) = on("ledge", edited(source, ("25_000", "2000"))).findings
    shown = [source.splitlines()[one.line - 1].strip() for one in finding.lines]
    assert len(shown) == len(starts) and all(map(str.startswith, shown, starts))


def test_a_wrong_bracket_that_does_no_harm_is_not_blamed_for_short_training():
    harmless = ("(reward + self.gamma * future -", "(self.gamma * (reward + future) -")
    assert codes(on("ledge", edited(NEW, harmless, ("25_000", "2000")))) == ["stopped-too-early"]


def test_the_counted_model_agrees_with_the_reference():
    model = reference.Maze(("S.G",), reference.Slip(0.8, 0.1, 0.1), gamma=0.9).model("exit")
    counts = np.random.default_rng(0).integers(1, 9, model.next_state.shape)
    outcomes = np.repeat(np.arange(counts.size), counts.ravel())
    states, actions, _ = np.unravel_index(outcomes, counts.shape)
    columns = (one.take(outcomes) for one in (model.reward, model.next_state, model.terminated))
    estimated = reference.estimate_model(Experience(states, actions, *columns), 3, 4, gamma=0.9)
    ours, theirs = (reference.solve(one).q for one in (counted_model(model, counts), estimated))
    assert ours == pytest.approx(theirs)

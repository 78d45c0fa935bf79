"""kui-rl in the real sandbox: its findings, the watched table and shuffled actions."""

from dataclasses import replace
from pathlib import Path

import harness
import numpy as np
import pytest
from edits import built, codes, edited, run, written

import reference
from grader.assignment.loading import SHIPPED
from grader.cases.controls import controls_of
from grader.diagnosis.kui.training import counted_model
from reference.model_based import Experience

FIXTURES = Path(__file__).parents[1] / "fixtures" / "kui_rl"
EXAMPLES = SHIPPED / "kui-rl" / "examples"
CLASSIC = f'[[maze]]\nname = "m"\nhidden = true\n{harness.CLASSIC}'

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

NEW = """
import random

class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env, self.gamma, self.alpha = env, gamma, alpha
        self.q_table = {s: dict.fromkeys(env.get_action_space(), 0.0) for s in env.get_states()}

    def greedy(self, state):
        return max(self.q_table[state], key=self.q_table[state].get)

    def choose(self, state):
        return self.env.sample_action() if random.random() < 0.3 else self.greedy(state)

    def learn_policy(self):
        q, state = self.q_table, self.env.reset()
        action = self.choose(state)
        for step in range(25_000):
            after, reward, done = self.env.step(action)
            following = self.env.reset() if done else after
            next_action = self.choose(following)
            future = 0.0 if done else max(q[after].values())
            q[state][action] += self.alpha * (reward + self.gamma * future - q[state][action])
            state, action = following, next_action
        return {state: self.greedy(state) for state in q}
"""
OLD = """
import random
from collections import defaultdict
import numpy as np

def learn_policy(env):
    width, height = (space.n for space in env.observation_space.spaces)
    visits = np.zeros((width, height, 4))
    values = np.zeros((width, height, 4))
    def row(cell):
        return values[cell]
    cell = env.reset()[:2]
    for step in range(25_000):
        action = random.randrange(4) if random.random() < 0.3 else int(row(cell).argmax())
        seen, reward, done, _ = env.step(action)
        visits[cell][action] += 1
        row(cell)[action] += 0.15 * (reward + 0.97 * max(row(seen[:2])) - row(cell)[action])
        cell = (env.reset() if done else seen)[:2]
    return {s: row(s).argmax() for s in env.get_all_states()}
"""
BEST, READ_OFF = "max(q[after].values())", "{state: self.greedy(state) for state in q}"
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

PLANNER = (FIXTURES.with_name("kui_shortcut") / "rl_agent.py").read_text(encoding="utf-8")
HARD_CODED = """
def learn_policy(env):
    return {s: "URDL".index(["RRRU", "UUUU", "ULLL"][s.y][s.x]) for s in env.get_all_states()}
"""


def on(maze, submission):
    assignment, case = built("kui-rl", maze)
    return run(assignment, case, submission)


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


EPISODIC = """
import random, time

def learn_policy(env):
    q = {(cell.x, cell.y): [0.0] * 4 for cell in env.get_all_states()}
    began, episodes = time.time(), 0
    while episodes < 250:
        state, done, episodes = env.reset()[:2], False, episodes + 1
        while not done:
            row = q[state]
            action = random.randrange(4) if random.random() < 0.1 else row.index(max(row))
            seen, reward, done, _ = env.step(action)
            state = seen[:2]
            row[action] += 0.1 * (reward + 0.99 * max(q[state]) - row[action])
    return {cell: row.index(max(row)) for cell, row in q.items()}
"""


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


@pytest.mark.parametrize(("deadline", "late"), [(19.5, False), (20.7, True), (29.5, True)])
def test_a_deadline_past_the_limit_is_named_with_its_time(deadline, late):
    record = on(
        "classic", edited(EPISODIC, ("episodes < 250", f"time.time() - began < {deadline}"))
    )
    assert codes(record) == ["deadline-past-limit"] * late
    assert all(f"about {deadline} s" in finding.detail for finding in record.findings)


def test_a_run_that_is_stopped_before_its_deadline_is_not_called_an_endless_loop(tmp_path):
    assignment, (case,) = written(tmp_path, "kui-rl", f"limits.seconds = 0.2\n{CLASSIC}")
    source = edited(
        EPISODIC,
        ("episodes < 250", "time.time() - began < 9.5"),
        ("row = q[state]", "row = q[state]; sum(range(300))"),
    )
    record = run(assignment, case, source)
    assert record.failure.status == "timeout" and "deadline" in record.failure.hint


def test_counting_episodes_while_reading_the_clock_is_no_deadline():
    source = edited(EPISODIC, ("episodes < 250", "time.time() >= began and episodes < 9000"))
    assert codes(on("classic", source)) == []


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


ARRAY, ROW = "values = np.zeros((width, height, 4))", "return values[cell]"
LAYOUTS = {
    "by x and y": [],
    "by y and x": [(ARRAY, "values = np.zeros((height, width, 4))"), (ROW, f"{ROW[:-1]}[::-1]]")],
    "square": [(ARRAY, "values = np.zeros((20, 20, 4))"), (ROW, f"{ROW[:-1]}[::-1]]")],
    "float32": [(ARRAY, "values = np.zeros((width, height, 4), np.float32)")],
    "defaultdict": [(ARRAY, "values = defaultdict(lambda: np.zeros(4))")],
    "numbered": [
        (ARRAY, "cells = env.get_all_states(); values = np.zeros((len(cells), 4))"),
        (ROW, "return values[cells.index(cell)]"),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_table_is_read_from_any_layout(layout):
    short = edited(OLD, ("25_000", "500"))
    record = on("ledge", edited(short, *LAYOUTS[layout]))
    assert record.data["table_name"] == "values"
    assert record.data["rule"] == {
        "name": "q-learning",
        "alpha": 0.15,
        "gamma": 0.97,
        "constant": True,
    }
    if layout != "float32":  # Its rounding breaks ties in another way.
        assert record.data["table"] == on("ledge", short).data["table"]


def test_sarsa_is_told_from_q_learning_and_is_no_fault():
    record = on("classic", edited(NEW, (BEST, "q[after][next_action]"), ("< 0.3", "< 0.1")))
    assert record.data["rule"] == {"name": "sarsa", "alpha": 0.1, "gamma": 0.99, "constant": True}
    assert record.findings == ()


def test_the_table_is_pictured_beside_the_optimal_one():
    assignment, case = built("kui-rl", "classic")
    figures = assignment.parts[0].interface.figures(case, on("classic", NEW))
    panels = next(one for one in figures if one.title == "Action values").panels
    theirs, exact = (np.nanmax(panel.q[:4], axis=1) for panel in panels)
    assert theirs == pytest.approx(exact, abs=0.15)
    assert exact[3] == 1 and figures[-1].title == "Update rule"


SUSPICIOUS = """
import random, time
from collections import defaultdict
calls = []

class Loud(defaultdict):
    def __getattribute__(self, name):
        calls.append(name)
        return super().__getattribute__(name)

class Wrapper:
    def __init__(self):
        self.rows = Loud(lambda: Loud(float))
    def __getattribute__(self, name):
        calls.append(name)
        return super().__getattribute__(name)

class Key:
    def __hash__(self):
        return hash((1, 7))
    def __eq__(self, other):
        calls.append("eq")

def learn_policy(env):
    q_table, other = Wrapper(), {Key(): [0.0] * 4}
    UNWATCH
    cell = env.reset()[:2]
    for _ in range(600):
        action = random.randrange(4)
        seen, reward, done, _ = env.step(action)
        q_table.rows[cell][action] += reward
        cell = (env.reset() if done else seen)[:2]
    print(len(calls), dict.__repr__(q_table.rows), random.random(), time.time())
    return {}
"""


def test_watching_changes_nothing_that_the_agent_can_observe():
    watched, alone = (
        on("ledge", SUSPICIOUS.replace("UNWATCH", line))
        for line in ("pass", "env._stepper.observer = None")
    )
    assert watched.data["table_name"] == "q_table.rows" and "table_name" not in alone.data
    assert watched.output == alone.output != ""


@pytest.mark.parametrize(
    "report",
    [
        "7",
        "{'name': 'q', 'first_step': 2, 'updates': 'zz', 'table': ''}",
        "{'name': 'q', 'first_step': 2, 'updates': '00' * 40, 'table': '00'}",
        "{'name': 'q', 'first_step': 10**30, 'updates': '', 'table': '00' * 352}",
        "{'name': '<b>', 'first_step': 2, 'updates': '', 'table': '00' * 352}",
    ],
)
def test_a_malformed_self_report_is_ignored(report):
    record = on("classic", reporting(report))
    assert record.quality == on("classic", NEW).quality and "table" not in record.data


@pytest.mark.parametrize("updates", ["''", "'00' * 40", "'ff' * 4000", "'7f' * 4000"])
def test_a_nonsensical_self_report_never_breaks_a_grade(updates):
    report = f"{{'name': 'q', 'first_step': 0, 'updates': {updates}, 'table': '7f' * 352}}"
    record = on("classic", edited(reporting(report), (READ_OFF, "dict.fromkeys(q, 2)")))
    assert record.failure is None and record.data["rule"] is None


def reporting(report):
    patch = f"self.env._stepper.observer.__self__.report = lambda: {report}"
    return edited(NEW, ("q, state = ", f"{patch}; q, state = "))


@pytest.mark.parametrize(("maze", "source"), [("ledge", PLANNER), ("classic", HARD_CODED)])
def test_a_policy_better_than_its_experience_is_flagged_to_staff(maze, source):
    record = on(maze, source)
    assert record.quality > 0.99
    assert [(f.code, f.staff_only) for f in record.findings] == [("better-than-experience", True)]


def unshuffled(case):
    return replace(case, parameters=case.parameters.model_copy(update={"shuffle_actions": False}))


@pytest.mark.parametrize("maze", ["tiny", "small", "medium"])
def test_planning_without_learning_earns_nothing_where_actions_are_shuffled(maze):
    assignment, case = built("kui-rl", maze)
    assert run(assignment, unshuffled(case), PLANNER).quality > 0.99
    record = run(assignment, case, PLANNER)
    assert record.quality < 0.3 and codes(record) == ["assumes-directions"]
    assert run(assignment, case, NEW).quality > 0.9


def test_a_shuffled_maze_is_the_same_problem_with_its_actions_renamed():
    _, case = built("kui-rl", "long-way")
    controls = controls_of(case, shuffled=True)
    plain, shuffled = (reference.solve(one) for one in (case.world.model, controls.model("exit")))
    assert controls.table(shuffled.q) == pytest.approx(plain.q)
    assert (controls.directions != np.arange(4)).any(axis=1).mean() > 0.5
    assert controls.directions[0, [0, 2, 3]].tolist() == [0, 2, 3]  # These point at walls.


def test_practising_only_its_route_does_not_hide_a_planner():
    rehearse = """
        policy = {state: max(Action, key=lambda a: q(state, a)) for state in values}
        for _ in range(3):
            state = self.env.reset()
            while state:
                state = self.env.step(policy[state])[0]
        return policy
    """
    known = "{(10, 0): 1, (4, 5): -1, (5, 3): -1, (6, 1): -1}.get(tuple(state), -0.04)"
    source = edited(PLANNER, ("self.reward(state) for", f"{known} for"), ("(60)", "(80)"))
    source = source[: source.index("        return {state: max(Action")] + rehearse
    assignment, case = built("kui-rl", "long-way")
    (finding,) = run(assignment, unshuffled(case), source).findings
    assert finding.code == "better-than-experience" and "never acted" in finding.detail


def test_the_counted_model_agrees_with_the_reference():
    model = reference.Maze(("S.G",), reference.Slip(0.8, 0.1, 0.1), gamma=0.9).model("exit")
    counts = np.random.default_rng(0).integers(1, 9, model.next_state.shape)
    outcomes = np.repeat(np.arange(counts.size), counts.ravel())
    states, actions, _ = np.unravel_index(outcomes, counts.shape)
    columns = (one.take(outcomes) for one in (model.reward, model.next_state, model.terminated))
    estimated = reference.estimate_model(Experience(states, actions, *columns), 3, 4, gamma=0.9)
    ours, theirs = (reference.solve(one).q for one in (counted_model(model, counts), estimated))
    assert ours == pytest.approx(theirs)

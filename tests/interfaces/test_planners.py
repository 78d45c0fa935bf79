"""Planner parts in the real sandbox, through the adapters of the manual."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from edits import codes, edited, run
from harness import CLASSIC, SECRET, grader, results, write, write_class

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError
from grader.grading import task
from grader.intake.expected import Expected
from grader.intake.submission import read_submission

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "planners.md").read_text(encoding="utf-8")
ADAPTER = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)) + (
    "\ndef iteration(student, P, n_states, n_actions, gamma, tol):\n"
    "    return student.policy_iteration(P, n_states, n_actions, gamma, tol)\n"
    "\ndef capped(student, P, n_states, n_actions, gamma, max_iteration):\n"
    "    return student.value_iteration(P, n_states, n_actions, gamma, max_iteration)\n"
)
TABLE, ON_ENV, ARRAYS, AGENT = (
    (ROOT / "tests" / "fixtures" / "planners" / f"{name}.py").read_text(encoding="utf-8")
    for name in ("table", "on_env", "arrays", "agent")
)
RIVER = re.search(r"```python\n(.*?)```", (ROOT / "docs/worlds.md").read_text("utf-8"), re.DOTALL)[
    1
]
LAKE = 'world = "FrozenLake-v0"'
GRID = CLASSIC + 'states = "x-y"\nactions = ["north", "east", "south", "west"]\nexits = true'
PARTS = {
    "planning": ("value-iteration", "gamma = 0.9, tol = 1e-3", LAKE),
    "iteration": ("policy-iteration", "gamma = 0.9, tol = 1e-3", LAKE),
    "evaluation": ("policy-evaluation", "gamma = 0.9, tol = 1e-3", LAKE),
    "improvement": ("policy-improvement", "gamma = 0.9", LAKE),
    "capped": ("value-iteration", "gamma = 0.99, max_iteration = 20", LAKE),
    "on_env": ("value-iteration", "gamma = 1, theta = 1e-4", 'world = "gridworld"'),
    "evaluation_on_env": ("policy-evaluation", "gamma = 1, theta = 1e-5", 'world = "gridworld"'),
    "on_arrays": ("value-iteration", "gamma = 0.99, tol = 1e-3", 'world = "river.py:river"'),
    "backup": ("bellman-backup", "gamma = 0.9", 'world = "river.py:river"'),
    "solver": ("value-iteration", "gamma = 0.9, theta = 1e-6", 'world = "Blackjack-v1"'),
    "agent": ("value-iteration", "gamma = 0.9, sweeps = 5", GRID),
}


def part(folder, name, keys="", parameters=None, world=None):
    algorithm, usual_parameters, usual_world = PARTS[name]
    toml = (
        f'title = "T"\nlimits.seconds = 0.5\n[[part]]\nname = "{name}"\nfile = "hw.py"\n{keys}\n'
        f'algorithm = "{algorithm}"\nparameters = {{ {parameters or usual_parameters} }}\n'
        f'[[maze]]\nname = "only"\npoints = 1\n{world or usual_world}\n'
    )
    river = RIVER.replace("(length):", "(length=6):")
    assignment = load(
        str(write(folder, {"assignment.toml": toml, "adapter.py": ADAPTER, "river.py": river}))
    )
    return assignment, Cases(assignment, SECRET.encode()).all()[0]


def assert_right(record):
    assert (record.failure, record.findings, set(record.measures.values())) == (None, (), {1.0})


RETURN = "return V, policy_improvement(P, nS, nA, V, None, gamma)"
POLICY = "policy_improvement(P, nS, nA, V, None, gamma)"
VI_LOOP = "    while True:\n        old"
RIGHT = [
    *((name, TABLE) for name in ("planning", "iteration", "evaluation", "improvement")),
    *((name, ON_ENV) for name in ("on_env", "evaluation_on_env")),
    *((name, ARRAYS) for name in ("on_arrays", "backup", "solver")),
    ("agent", AGENT),
    ("agent", edited(AGENT, ("new = Counter()", "new = self.values"))),
    ("planning", edited(TABLE, (RETURN, f"return {POLICY} * 1.0, old.reshape(4, 4), 17"))),
    ("planning", edited(TABLE, (RETURN, f"return dict(enumerate(V)), list({POLICY})"))),
    ("planning", edited(TABLE, ("V = np.zeros(nS)", "V = np.random.rand(nS)"))),
    ("capped", edited(TABLE, (VI_LOOP, "    for _ in range(tol):\n        old"), ("< tol", "< 0"))),
]


@pytest.mark.parametrize(("name", "source"), RIGHT, ids=lambda value: value[:17].strip())
def test_right_work_gets_full_marks_and_no_finding(tmp_path, name, source):
    assignment, case = part(tmp_path, name)
    assert_right(record := run(assignment, case, source))
    figures = assignment.parts[0].interface.figures(case, record)
    assert {figure.shows for figure in figures} == {"agreement"}


@pytest.mark.parametrize("world", [LAKE, LAKE + "\noptions.is_slippery = false"])
def test_without_a_discount_ties_that_could_loop_are_accepted(tmp_path, world):
    assert_right(run(*part(tmp_path, "on_env", world=world), ON_ENV))


TERM = "total += p * (reward + gamma * V[after])"
MAX = "max(look_ahead(P, s, a, gamma, old) for a in range(nA))"
BUGS = [
    ("planning", "no-discount", TERM, "total += p * (reward + V[after])"),
    ("planning", "wrong-gamma", TERM, "total += p * (reward + 0.9 * V[after])"),
    ("planning", "slip-ignored", "total +=", "total ="),
    ("planning", "probabilities-ignored", "+= p *", "+= 1 / len(P[state][action]) *"),
    ("planning", "misplaced-bracket", TERM, "total += reward + p * gamma * V[after]"),
    ("planning", "value-of-current-state", "V[after]", "V[state]"),
    ("planning", "min-instead-of-max", "np.argmax", "np.argmin"),
    ("planning", "max-clipped-at-zero", MAX, f"max(0, {MAX})"),
    ("planning", "stopped-after-few-sweeps", "old = V.copy()", "old = V"),
    ("planning", "no-policy", RETURN, "return V"),
    ("planning", "unknown-mistake", TERM, "total += p * (reward + gamma * V[after - 1])"),
    ("iteration", "no-discount", "a, gamma, values)", "a, 1, values)"),
    ("iteration", "wrong-gamma", "policy, gamma, tol)", "policy)"),
    ("iteration", "stopped-after-one-improvement", "(improved == policy).all()", "True"),
    ("iteration", "one-sweep-evaluation", "before = V.copy()", "before = V"),
    (
        "iteration",
        "value-iteration-instead-of-policy-iteration",
        "    policy = np.zeros(nS, dtype=int)\n",
        "    return value_iteration(P, nS, nA, gamma, tol)\n",
    ),
    (
        "evaluation",
        "value-iteration-instead-of-evaluation",
        "look_ahead(P, state, policy[state], gamma, V)",
        "max(look_ahead(P, state, a, gamma, V) for a in range(nA))",
    ),
    ("improvement", "reward-dropped", TERM, "total += p * V[after]"),
    ("evaluation_on_env", "policy-ignored", "policy[s] @", "np.full(4, 0.25) @"),
    ("on_env", "terminal-reward-dropped", "in o)", "in o if not d)"),
    (
        "backup",
        "misplaced-bracket",
        "R[state, action] + gamma *",
        "gamma * R[state, action] + gamma *",
    ),
    ("agent", "wrong-number-of-sweeps", "range(iterations)", "range(iterations + 1)"),
]


@pytest.mark.parametrize(("name", "code", "old", "new"), BUGS, ids=[f"{b[0]}-{b[1]}" for b in BUGS])
def test_a_typical_bug_loses_points_and_is_named(tmp_path, name, code, old, new):
    source = next(source for right, source in RIGHT if right == name)
    record = run(*part(tmp_path, name), edited(source, (old, new)))
    assert codes(record) == [code]
    assert min(record.measures.values()) <= 0.25


def test_a_part_can_choose_the_kind_of_sweep(tmp_path):
    made = part(tmp_path, "agent", "variants.in_place = false")
    assert_right(run(*made, AGENT))
    in_place = edited(AGENT, ("new = Counter()", "new = self.values"))
    assert codes(run(*made, in_place)) == ["sweeps-in-place"]


def test_an_answer_that_is_written_in_earns_a_quarter(tmp_path):
    assignment, case = part(tmp_path, "planning")
    answer = run(assignment, case, TABLE).data["reading"]
    policy = [(actions or [0])[0] for actions in answer["policy"]]
    written_in = f"def value_iteration(*a, tol):\n    return {answer['values']}, {policy}\n"
    assert run(assignment, case, written_in).measures == {"values": 0.25, "policy": 0.25}


def test_the_worked_backup_gives_the_number_that_it_shows(tmp_path):
    source = edited(TABLE, (TERM, "total += p * (reward + V[after])"))
    rows = dict(run(*part(tmp_path, "planning"), source).findings[0].evidence)
    (working,) = (text for label, text in rows.items() if label.startswith("Best action"))
    terms, result = working.split(" = ")
    assert eval(terms) == pytest.approx(float(result), rel=1e-3)
    assert float(rows["Your value"]) > float(result) + 0.05


def test_a_class_is_graded_through_the_command(tmp_path):
    part(tmp_path / "course", "on_arrays", world='world = "river.py:river"\nhidden = true')
    sources = {"right": ARRAYS, "wrong": edited(ARRAYS, ("q.max", "q.min"), ("argmax", "argmin"))}
    handed_in = write_class(tmp_path / "class", sources, "hw.py")
    grader("grade", tmp_path / "course", handed_in, "--out", tmp_path / "out", "--jobs", 1)
    scores = {name: one["score"] for name, one in results(tmp_path / "out").items()}
    assert scores == {"right": 1, "wrong": 0}


def test_a_hurdle_scores_higher_towards_the_right_program(tmp_path):
    assignment, case = part(tmp_path / "course", "planning")

    def score(*changes):
        files = read_submission(
            write(tmp_path / "s", {"hw.py": edited(TABLE, *changes)}), Expected(("hw.py",))
        )
        trial = replace(task.trial_for(task.Task(assignment, case, files, 0, False)), fresh=3)
        return assignment.parts[0].interface.hurdles(case, trial)[1].attempt(trial)

    bugs = [("V[after]", "V[later]"), ("total +=", "total ="), ("np.argmax", "np.argmin")]
    aspects = [score(*bugs[first:]).aspect.name for first in range(4)]
    assert aspects == ["ANSWER", "UPDATE", "CHOICE", "NOTHING"]


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("on_arrays", {"parameters": "gamma = 1, tol = 0.1"}, "diverge"),
        ("on_arrays", {"world": GRID}, "arrays cannot say"),
        ("planning", {"keys": "variants.in_place = true"}, "sweeps: missing"),
        ("planning", {"keys": 'variants.trace = "replacing"'}, "only one, in_place"),
        ("iteration", {"parameters": "tol = 0.1, sweeps = 3"}, "applies only to value-iteration"),
    ],
)
def test_a_part_that_cannot_be_graded_is_refused(tmp_path, name, changes, message):
    with pytest.raises(UsageError, match=message):
        part(tmp_path, name, **changes)


def test_the_policy_to_evaluate_meets_a_reward_under_every_secret(tmp_path):
    files = {
        "assignment.toml": 'title = "T"\n[[part]]\nname = "part"\nfile = "a.py"\n'
        'algorithm = "policy-evaluation"\n[[maze]]\nname = "m"\nhidden = true\nworld = "w.py:loop"',
        "adapter.py": "def part(student, P, policy, gamma):\n    return student.f(P, policy)",
        "w.py": "def loop():\n    return [[[(1, 1, a, False)] for a in (0, 1)], "
        "[[(1, 0, 0, False)]] * 2]",
    }
    assignment = load(str(write(tmp_path, files)))
    assert all(Cases(assignment, b"secret %d" % number).all() for number in range(10))

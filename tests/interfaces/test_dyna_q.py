import re

import pytest
from edits import built, codes, credits, graded, one_case, solution, worked

from grader.core.errors import UsageError

NAME = "dyna-q"
LEARN = "        update(state, action, reward, next_state, terminated)\n"
STORE = "model[state, action] = (reward, next_state, terminated)"
PICK = "pair = random.choice(tried)"
PLAN = "update(*pair, *model[pair])"
MOVE_ON = "state = env.reset()[0] if terminated or truncated else next_state"
OWN_COPY = "r, to, end = model[pair]; s, a = pair; q[s][a] += alpha * ({} - q[s][a])"

WRONG = [
    ("no-planning", ("range(planning_steps)", "range(0)")),
    ("wrong-planning-count", ("range(planning_steps)", "range(planning_steps * (not terminated))")),
    ("too-few-steps", ("range(steps)", "range(0)")),
    ("steps-past-the-end", (MOVE_ON, "state = next_state")),
    (
        "planned-untried-action",
        (PICK, "pair = random.choice(tried)[0], random.choice(actions)"),
        ("*model[pair]", "*model.get(pair, (0, 0, False))"),
    ),
    ("plans-current-state-only", (PICK, "pair = state, action")),
    (
        "plans-current-episode-only",
        (MOVE_ON, f"{MOVE_ON}\n        if terminated or truncated: model.clear(); tried.clear()"),
    ),
    ("plans-from-few-pairs", (PICK, "pair = tried[-1]")),
    ("plans-from-few-pairs", (PICK, "pair = random.choice(tried[:3])")),
    (
        "plans-from-few-pairs",
        ("if (state, action) not in model:", "if True:"),
        (PICK, "pair = random.choice(tried[-8:])"),
    ),
    ("no-exploration", ("< epsilon", "< 0")),
    ("wrong-epsilon", ("< epsilon", "< 0.5")),
    ("wrong-epsilon", ("< epsilon", "< 0.35")),
    ("values-not-finite", ("return q,", "return [[float('nan')] * 4] * len(q),")),
    ("values-not-finite", ("return q,", "return [[float('inf')] * 4] * len(q),")),
    ("memory-keeps-first-outcome", (STORE, f"    {STORE}")),
    (
        "old-outcomes-used",
        (STORE, "model.setdefault((state, action), []).append((reward, next_state, terminated))"),
        ("*model[pair]", "*random.choice(model[pair])"),
    ),
    ("planning-overwrites-state", (PLAN, f"{PLAN}; next_state = model[pair][1]")),
    ("planning-overwrites-state", (PLAN, f"{PLAN}; next_state = pair[0]")),
    ("planning-uses-real-step", (PLAN, "update(*pair, reward, *model[pair][1:])")),
    ("planning-uses-real-step", (PLAN, "update(*pair, reward, next_state, terminated)")),
    ("planning-not-applied", (PLAN, "pass")),
    ("real-update-skipped", (LEARN, f"        if not planning_steps: {LEARN}")),
    ("real-update-skipped", (LEARN, "")),
    ("no-discount", ("gamma * max", "max")),
    ("no-discount", (PLAN, OWN_COPY.format("r + max(q[to])"))),
    ("min-instead-of-max", (PLAN, OWN_COPY.format("r + gamma * min(q[to])"))),
    ("wrong-alpha", ("+= alpha", "+= 0.5")),
    ("truncation-as-terminal", (STORE, STORE.replace("terminated", "terminated or truncated"))),
    ("nonzero-start", ("0.0 for", "1.0 for")),
    ("unknown-mistake", ("+= alpha", "+= 0.01 + alpha")),
    ("unknown-mistake", (PLAN, f"{PLAN}; {PLAN}")),
]
RIGHT = {
    "a state, then its action": [
        (
            PICK,
            "here = random.choice(list({s for s, _ in tried}))\n"
            "            pair = random.choice([one for one in tried if one[0] == here])",
        )
    ],
    "in turn": [(PICK, "pair = tried[len(planned) % len(tried)]")],
    "as often as they were taken": [("if (state, action) not in model:", "if True:")],
    "an array of pairs": [("q, planned\n", "q, __import__('numpy').array(planned)\n")],
    "progress": [(LEARN, f"{LEARN}        if len(planned) % (steps // 10) == 0: print()\n")],
    "terminal rows read": [("reward if terminated else ", "")],
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """A public case that is quick to run."""
    table = 'layout = """\nS.#G\n..#.\n....\n"""\nparameters = { steps = 130, planning_steps = 12 }'
    return one_case(tmp_path_factory.mktemp("dyna"), NAME, table, points=0)


def check(assignment, *edits):
    return graded(assignment, "only", solution(NAME, *edits))


@pytest.mark.parametrize("style", RIGHT)
def test_right_solutions_pass_with_no_finding(small, style):
    view = check(small, *RIGHT[style])
    assert (view.result.status, codes(view)) == ("passed", [])


@pytest.mark.parametrize("wrong", WRONG, ids=lambda wrong: wrong[0])
def test_a_mistake_is_named(small, wrong):
    code, *edits = wrong
    view = check(small, *edits)
    assert (codes(view), credits(view)["update"]) == ([code], 0)


def test_the_worked_update_can_be_done_by_hand(small):
    view = check(small, (PLAN, OWN_COPY.format("r + max(q[to])")))
    step = view.result.findings[0].step
    undiscounted = re.sub(r"(\(.* \+) [\d.]+ \*", r"\1", step.working)
    assert "planned" in step.note
    assert worked(step.working) == pytest.approx(step.expected, rel=1e-4)
    assert worked(undiscounted) == pytest.approx(step.theirs, rel=1e-4)


def test_an_unknown_mistake_is_traced_to_its_first_step(small):
    slip = f"{LEARN}        q[state][action] += env.steps_left == steps - 17\n"
    (finding,) = check(small, (LEARN, slip)).result.findings
    assert finding.code == "unknown-mistake"
    assert finding.step.theirs - finding.step.expected == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("case", ["textbook", "small"])
def test_dyna_q_passes_where_q_learning_earns_nothing(case):
    assert graded(NAME, case, solution(NAME)).result.status == "passed"
    plain = solution(NAME, ("range(planning_steps)", "range(0)"), ("+= alpha", "+= 1"))
    assert graded(NAME, case, plain).result.status == "failed"


def test_right_updates_on_poor_steps_earn_only_the_update(small):
    view = check(small, (MOVE_ON, f"{MOVE_ON} if steps != 130 else env.reset()[0]"))
    assert (credits(view), codes(view)) == ({"update": 1, "quality": 0}, ["poor-experience"])


def test_a_report_of_progress_that_needs_many_steps_survives_the_probes():
    report = (LEARN, f"{LEARN}        if env.steps_left % (steps // 200) == 0: print()\n")
    view = graded(NAME, "textbook", solution(NAME, report))
    assert (view.result.status, codes(view)) == ("passed", [])


def test_peeking_at_outcomes_spends_the_budget(small):
    """It asks the parent what the other actions would do, without logging them as steps."""
    peek = "for other in actions: env._stepper._refill(other)\n        action = choose(state)"
    view = check(small, ("action = choose(state)", peek))
    assert view.result.status == "invalid"
    assert "budget" in view.result.reason


@pytest.mark.parametrize("answer", ["q", "q, 3", "q, [(0, 4)]", "q, [[(0, 1), (0, 2)]]", "[], []"])
def test_other_answers_are_invalid(small, answer):
    assert check(small, ("return q, planned", f"return {answer}")).result.status == "invalid"


def test_a_table_of_nan_fails_and_is_still_drawn(small):
    view = check(small, ("return q,", "return [[float('nan')] * 4] * len(q),"))
    assert view.result.status == "failed"
    assert [figure.title for figure in view.figures][:2] == ["Policy", "Planning"]


def test_a_crash_in_a_probe_says_so(small):
    view = check(small, ("    actions = r", "    1 / planning_steps\n    actions = r"))
    assert view.result.status == "error"
    assert "planning_steps 0" in view.result.reason


def test_a_budget_that_q_learning_can_meet_is_refused(tmp_path):
    with pytest.raises(UsageError, match="Q-learning without planning would earn points"):
        built(one_case(tmp_path, NAME, 'layout = """\nS.#G\n....\n"""'), "only")


@pytest.mark.parametrize("world", ["FrozenLake-v1", "Taxi-v4", "windy-grid"])
def test_a_case_on_which_dyna_q_falls_short_is_refused(tmp_path, world):
    with pytest.raises(UsageError, match=r"right Dyna-Q loses .*raise parameters\.steps"):
        built(one_case(tmp_path, NAME, f'world = "{world}"'), "only")


def test_a_gymnasium_world(tmp_path):
    table = 'world = "CliffWalking-v1"'
    view = check(one_case(tmp_path, NAME, table))
    assert view.result.status == "passed"
    assert view.figures

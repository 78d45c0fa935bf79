import random

import pytest
from edits import built, codes, credits, graded, one_case, solution

from grader.assignment.cases import Cases
from grader.assignment.loading import SHIPPED, load
from grader.cases.explorers import settling_quality
from grader.core.errors import UsageError
from reference.exploring import scheduled_q_learning

NAME = "exploration"
PLAIN, ICY = "two-goals", "two-goals-on-ice"
EPSILON = "max(0.05, 1 - (progress / EXPLORING) ** 2)"
ALPHA = "10 / (9 + tries[state, action])"
NOTE = "alphas.append(alpha)"
SHORT = ("range(budget)", "range(300)")
ONE_ROW = "q = np.lib.stride_tricks.as_strided(q, strides=(0, q.itemsize))"

WRONG = {
    "no-exploration": [(EPSILON, "0"), SHORT],
    "stopped-too-early": [("range(budget)", "range(12)")],
    "best-goal-never-reached": [
        ("env.action_space.sample()", "random.choice((0, 3))"),
        (EPSILON, "1"),
    ],
    "alpha-too-small": [(ALPHA, "0.001")],
    "steps-past-the-end": [("env.reset()[0] if terminated or truncated else ", ""), SHORT],
    "wrong-alpha-count": [(NOTE, f"if terminated: {NOTE}"), SHORT],
    "alpha-out-of-range": [(ALPHA, "float('nan')"), SHORT],
    "alphas-out-of-step": [(ALPHA, "0.99**step"), (NOTE, "alphas.append(alpha * 0.99)"), SHORT],
    "nonzero-start": [("    alphas, earlier", "    q += 5\n    alphas, earlier")],
    "wrong-gamma": [("gamma * q", "0.95 * q"), SHORT],
    "truncation-as-terminal": [("reward if terminated", "reward if terminated or truncated")],
    "shared-rows": [("    alphas, earlier", f"    {ONE_ROW}\n    alphas, earlier"), SHORT],
    "reset-state-ignored": [("env.reset()[0] if", "(env.reset(), next_state)[1] if"), SHORT],
    "values-not-finite": [("return q,", "return q + np.inf,"), SHORT],
    "unknown-mistake": [("return q,", "return 2 * q,"), SHORT],
}


def check(*edits, case=PLAIN):
    return graded(NAME, case, solution(NAME, *edits))


def returns_after_50_episodes(epsilon, seeds):
    """Of the greedy policy, with alpha 0.5 and ties in action order."""
    _, case = built(NAME, PLAIN)
    rates = {"epsilon": lambda *_: epsilon, "alpha": lambda *_: 0.5}
    runs = (
        scheduled_q_learning(case.world.model, random.Random(seed), episodes=50, **rates)
        for seed in range(seeds)
    )
    return [case.yardstick.return_of(run.policy) for run in runs]


def test_a_greedy_learner_settles_for_the_near_goal_and_an_exploring_one_does_not():
    near, far = 10 - 2, 20 - 4
    assert returns_after_50_episodes(0.0, 3) == [near] * 3
    assert returns_after_50_episodes(1.0, 100).count(far) >= 90


@pytest.mark.parametrize("case", [PLAIN, ICY, "small", "icy"])
def test_the_solution_passes_and_the_starter_earns_nothing(case):
    view = check(case=case)
    assert (view.result.status, codes(view)) == ("passed", [])
    starter = (SHIPPED / NAME / "starter" / "agent.py").read_text(encoding="utf-8")
    view = graded(NAME, case, starter)
    assert (view.result.status, codes(view)) == ("failed", ["no-exploration"])


def test_the_report_shows_the_td_error_falling_and_an_early_stop():
    view = check()
    figures = {figure.title: figure for figure in view.figures}
    (errors,) = figures["TD error"].series
    assert errors.y[0] > 1 and errors.y[-1] < 0.01
    assert errors.x[-1] == view.result.steps < 8000
    alphas, exploring = figures["Schedules"].series
    assert alphas.y[0] > 5 * alphas.y[-1] and exploring.y[5] > 0.5 > 0.1 > exploring.y[-1]


@pytest.mark.parametrize("code", WRONG)
def test_a_mistake_is_named_and_earns_nothing(code):
    view = check(*WRONG[code])
    assert (view.result.status, codes(view)) == ("failed", [code])
    assert view.figures


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (
            ("    alphas, earlier", "    q += np.random.rand(*q.shape)\n    alphas, earlier"),
            "nonzero-start",
        ),
        (("return q,", "return q + q.any(),"), "unknown-mistake"),
        (("return q,", "return q * np.nan,"), "values-not-finite"),
        (("gamma * q", "q"), "no-discount"),
    ],
)
def test_a_name_needs_evidence(edit, code):
    assert codes(check(edit)) == [code]


@pytest.mark.parametrize(
    "line", ["if step % (budget // 1000) == 0: print(step)", "assert gamma == 1"]
)
def test_extra_runs_cost_a_right_learner_nothing(line):
    view = check((NOTE, f"{NOTE}\n        {line}"))
    assert (view.result.status, codes(view)) == ("passed", [])


def test_the_worked_choice_shows_what_was_missed():
    rows = dict(check(*WRONG["no-exploration"]).result.findings[0].evidence)
    assert rows["Arrivals at the best goal"] == "0 in 300 steps"
    assert rows["Your agent takes"].startswith(("up", "left"))
    assert rows["The best is"].endswith("Its true value is 16.")


def test_a_few_arrivals_are_too_few():
    """It walks to the far goal once, and is greedy ever after."""
    script = "action = (2, 2, 1, 1)[step] if step < 4 else int(q[state].argmax())"
    chosen = "action = env.action_space.sample() if explores else int(q[state].argmax())"
    late = f"{script} if step != 999 else int(q[state].argmin())"
    assert codes(check((chosen, late))) == ["explored-too-little"]


def test_alpha_must_fall_on_ice(tmp_path):
    table = (
        'layout = """\n...G\n.#.D\nS..."""\nslip = { forward = 0.6, left = 0.2, right = 0.2 }\n'
        "rewards = { step = -1, goal = 20, danger = -10 }"
    )
    ice = one_case(tmp_path, NAME, table, points=0)
    assert codes(graded(ice, "only", solution(NAME))) == []
    assert codes(graded(ice, "only", solution(NAME, (ALPHA, "1")))) == ["alpha-too-large"]


def test_exploring_to_the_end_costs_only_the_exploitation():
    view = check((EPSILON, "1.0"))
    assert (credits(view), codes(view)) == ({"policy": 1, "exploitation": 0}, ["never-exploits"])


def test_a_hard_coded_table_earns_nothing():
    table = built(NAME, PLAIN)[1].yardstick.solution.q.tolist()
    source = f"def learn(env, budget, gamma):\n    return {table}, []"
    assert graded(NAME, PLAIN, source).result.status == "failed"


def test_taking_no_step_earns_nothing():
    view = check(("range(budget)", "range(0)"))
    assert (view.result.status, codes(view)) == ("failed", ["stopped-too-early"])
    assert view.figures


@pytest.mark.parametrize(
    "edits",
    [
        [("range(budget)", "range(budget + 1)"), ("break", "pass")],
        [("return q, alphas", "return q"), SHORT],
        [("return q, alphas", "return q, 0.5"), SHORT],
    ],
)
def test_overspending_and_other_answers_are_invalid(edits):
    assert check(*edits).result.status == "invalid"


def test_hidden_mazes_have_two_goals_also_when_recalled():
    assignment = load(NAME)
    table, earlier = assignment.config.maze[2], Cases(assignment, b"a")
    first = earlier.build(table)
    again, other = (Cases(assignment, key, earlier.generated).build(table) for key in (b"a", b"b"))
    assert first.maze == again.maze != other.maze
    for case in (again, other):
        assert sorted(map(case.maze.reward_at, case.maze.goals)) == [10, 20]
        assert assignment.config.scoring.ramp(settling_quality(case)) == 0


def test_a_maze_on_which_settling_pays_is_refused(tmp_path):
    table = (
        'layout = """\nG.#..\n#S...\n###.G"""\nrewards = { step = -1, goal = 20 }\n'
        "cell_rewards = [{ row = 0, column = 0, reward = 15 }]"
    )
    with pytest.raises(UsageError, match=r"settling for a lesser goal .*0\.88"):
        built(one_case(tmp_path, NAME, table), "only")


@pytest.mark.parametrize("world", ["CliffWalking-v1", "windy-grid", "Taxi-v4"])
def test_a_budget_too_small_for_sound_schedules_is_refused(tmp_path, world):
    with pytest.raises(UsageError, match=r"correct solution loses .*parameters\.budget"):
        built(one_case(tmp_path, NAME, f'world = "{world}"'), "only")


def test_a_gymnasium_world_on_which_greed_finds_the_way(tmp_path):
    cliff = one_case(tmp_path, NAME, 'world = "CliffWalking-v1"\nparameters = { budget = 50000 }')
    view = graded(cliff, "only", solution(NAME))
    assert view.result.status == "passed"
    assert view.figures
    view = graded(cliff, "only", solution(NAME, (EPSILON, "0")))
    assert view.result.quality == pytest.approx(1)
    assert (view.result.status, codes(view)) == ("failed", ["no-exploration"])

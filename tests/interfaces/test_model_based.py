import pytest
from edits import built, codes, credits, graded, one_case, solution

from grader.core.errors import UsageError
from grader.diagnosis.model import counting

NAME = "model-based"
COUNT = "counts[state, action, next_state] += 1"
RECORD = "reward_sums[state, action, next_state] += reward"
BOTH = f"{COUNT}\n        {RECORD}"
MOVE_ON = "state = env.reset()[0] if terminated or truncated else next_state"
SHARES = "counts / np.maximum(tries, 1)"
MEANS = "reward_sums / np.maximum(counts, 1)"
BACKUP = "q = (probabilities * (rewards + gamma * values)).sum(axis=2)"
SAMPLE = "env.action_space.sample()"
RETURN = "return probabilities, rewards, solve(probabilities, rewards, gamma)"

MISCOUNTS = {
    "counts-not-normalised": (RETURN, RETURN.replace("return probabilities", "return COUNTS")),
    "normalised-by-state": ("axis=2, keepdims", "axis=(1, 2), keepdims"),
    "normalised-over-actions": ("axis=2, keepdims", "axis=1, keepdims"),
    "normalised-by-all-steps": (SHARES, "counts / steps"),
    "counts-start-at-one": (SHARES, "(counts + 1) / (tries + n_states)"),
    "outcomes-not-counted": (BOTH, BOTH.replace("+=", "=")),
    "latest-outcome-only": (
        COUNT,
        f"counts[state, action] = reward_sums[state, action] = 0; {COUNT}",
    ),
    "first-outcome-only": (BOTH, f"if not counts[state, action].any(): {COUNT}; {RECORD}"),
    "last-episode-only": (COUNT, f"{COUNT}\n        ended = terminated or truncated"),
    "terminal-step-not-counted": (BOTH, f"if not terminated: {COUNT}; {RECORD}"),
    "state-not-advanced": (MOVE_ON, "if terminated or truncated: env.reset()"),
    "reset-state-ignored": (
        MOVE_ON,
        "state = next_state\n        if terminated or truncated: env.reset()",
    ),
    "rewards-summed": (MEANS, "reward_sums"),
    "rewards-not-recorded": (RECORD, "pass"),
}
ALSO = {
    "counts-not-normalised": [
        ("    tries =", "    global COUNTS\n    COUNTS = counts\n    tries =")
    ],
    "last-episode-only": [
        ("    state, _ = env.reset()", "    (state, _), ended = env.reset(), False"),
        (SAMPLE, f"{SAMPLE}\n        if ended: counts[:] = reward_sums[:] = 0"),
    ],
    "normalised-over-actions": [
        ("while True:", "for _ in range(5):"),
        ("< 1e-6:", "< 1e-6 or _ == 4:"),
    ],
}
MISSOLVED = {
    "min-instead-of-max": ("q.max(", "q.min("),
    "mean-instead-of-max": ("q.max(", "q.mean("),
    "max-clipped-at-zero": ("q.max(axis=1)", "q.max(axis=1, initial=0)"),
    "reward-discounted": ("(rewards + gamma * values)", "gamma * (rewards + values)"),
    "probabilities-ignored": (
        BACKUP,
        "q = (rewards + gamma * values).sum(2, where=probabilities > 0)"
        " / np.maximum((probabilities > 0).sum(2), 1)",
    ),
    "likeliest-outcome-only": (
        BACKUP,
        "q = np.take_along_axis(rewards + gamma * values, probabilities.argmax(2)[..., None], 2)"
        "[..., 0] * probabilities.any(2)",
    ),
    "sign-error": ("rewards + gamma", "rewards - gamma"),
    "no-discount": ("gamma * values", "values"),
    "wrong-gamma": ("gamma * values", "0.95 * values"),
    "untried-action-has-value": (BACKUP, f"{BACKUP} + ~probabilities.any(axis=2)"),
    "too-few-sweeps": ("< 1e-6", "< 0.5"),
    "values-not-finite": ("return q", "return q / probabilities.sum(axis=2)"),
    "values-all-zero": ("return q", "return q * 0"),
    "unknown-mistake": ("return q", "return q * 1.5 + 1"),
}
RIGHT = {
    "as shipped": [],
    "float32": [("n_states))\n", "n_states), np.float32)\n")],
    "one step short": [("range(steps)", "range(steps - 1)")],
    "NaN where nothing was seen": [
        (SHARES, "counts / tries"),
        (MEANS, "reward_sums / counts"),
        (
            "    values = np.z",
            "    probabilities, rewards = np.nan_to_num([probabilities, rewards])\n"
            "    values = np.z",
        ),
    ],
    "goals that loop": [
        (SHARES, f"np.where(tries > 0, {SHARES}, np.eye(n_states)[:, None])"),
    ],
    "the least tried action": [(SAMPLE, "counts[state].sum(axis=1).argmin()")],
}


def check(*edits, case="crosswind"):
    return graded(NAME, case, solution(NAME, *edits))


def test_every_catalogued_mistake_is_tried():
    assert {mistake.code for mistake in counting.CATALOGUE} == set(MISCOUNTS)


@pytest.mark.parametrize("style", RIGHT)
def test_right_solutions_pass_with_no_finding(style):
    view = check(*RIGHT[style])
    assert (view.result.status, codes(view)) == ("passed", [])


@pytest.mark.parametrize("code", MISCOUNTS)
def test_a_miscount_is_named(code):
    view = check(MISCOUNTS[code], *ALSO.get(code, []))
    assert codes(view) == [code]
    assert credits(view)["model"] == 0


@pytest.mark.parametrize("code", MISSOLVED)
def test_a_mistake_in_solving_is_named(code):
    view = check(MISSOLVED[code])
    assert codes(view) == [code]
    assert (credits(view)["model"], credits(view)["planning"]) == (1, 0)


def test_a_miscount_is_charged_once_and_worked():
    view = check(MISCOUNTS["normalised-by-state"])
    assert credits(view)["planning"] == 1
    rows = dict(view.result.findings[0].evidence)
    seen, _, tries, _, share = rows["Expected probability"].split()
    assert float(share) == pytest.approx(int(seen) / int(tries), rel=1e-5)
    assert float(rows["Yours"]) < float(share)
    assert [figure.title for figure in view.figures] == ["Action values", "Policy", "Exploration"]


def test_a_miscount_costs_the_same_with_or_without_a_name():
    named, unnamed = check(MISCOUNTS["rewards-summed"]), check((MEANS, f"1.01 * {MEANS}"))
    assert codes(unnamed) == ["unknown-mistake"]
    assert credits(named)["planning"] == credits(unnamed)["planning"] == 1


def test_a_miscount_does_not_hide_a_mistake_in_solving():
    view = check(MISCOUNTS["rewards-summed"], MISSOLVED["mean-instead-of-max"])
    assert codes(view) == ["rewards-summed", "mean-instead-of-max"]
    assert credits(view)["planning"] == 0


@pytest.mark.parametrize(
    "probabilities", ["0 * counts + np.eye(n_states)[:, None]", "0 * counts + 1 / n_states"]
)
def test_solving_a_made_up_model_earns_nothing(probabilities):
    made_up = f"p, r = {probabilities}, 0 * counts + np.arange(4)[:, None]"
    view = check((RETURN, f"{made_up}\n    return p, r, solve(p, r, gamma)"))
    assert credits(view) == {"model": 0, "planning": 0, "result": 0}


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (("range(steps)", "range(0)"), "too-few-steps"),
        ((BOTH, "pass"), "unknown-mistake"),
    ],
)
def test_empty_tables_earn_nothing(edit, code):
    view = check(edit)
    assert (view.result.status, codes(view)) == ("failed", [code])


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        ((SAMPLE, "0"), "too-little-experience"),
        ((MOVE_ON, "state, _ = env.reset()"), "too-little-experience"),
        ((MOVE_ON, "state = next_state"), "steps-past-the-end"),
    ],
)
def test_a_trivial_experience_earns_nothing(edit, code):
    view = check(edit)
    assert (view.result.status, codes(view)) == ("failed", [code])


def test_the_result_is_not_given_to_one_that_shuns_an_action():
    view = check((SAMPLE, f"(0, 2, 3)[{SAMPLE} % 3]"))
    assert codes(view) == ["actions-left-untried"]
    assert credits(view) == {"model": 1, "planning": 1, "result": 0}


@pytest.mark.parametrize("answer", ["None", "rewards, rewards", "rewards, rewards, rewards"])
def test_other_answers_are_invalid(answer):
    assert check((RETURN, f"return {answer}")).result.status == "invalid"


def test_infinite_tables_fail_without_a_fault_of_the_grader():
    view = check((RETURN, "return rewards + np.inf, rewards * 1e308, rewards[..., 0] + 1e308"))
    assert view.result.status == "failed"
    assert view.figures


def test_the_mistake_is_named_on_a_generated_maze():
    assert check(case="small").result.status == "passed"
    (finding,) = check(MISSOLVED["wrong-gamma"], case="small").result.findings
    assert finding.code == "wrong-gamma"


@pytest.mark.parametrize(
    "table",
    [
        'world = "FrozenLake-v1"',
        'world = "CliffWalking-v1"',
        'world = "windy-grid"',
        'world = "Taxi-v4"',
    ],
)
def test_other_worlds_pass_though_luck_leaves_actions_untried(tmp_path, table):
    view = graded(one_case(tmp_path, NAME, table), "only", solution(NAME))
    assert (view.result.status, codes(view)) == ("passed", [])
    assert view.figures


def test_zeros_are_not_taken_for_an_equation_that_loses_rare_rewards(tmp_path):
    lake = one_case(tmp_path, NAME, 'world = "FrozenLake-v1"')
    view = graded(lake, "only", solution(NAME, MISSOLVED["values-all-zero"]))
    assert codes(view) == ["values-all-zero"]


def test_a_walk_that_meets_no_reward_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"hardly any reward.*raise parameters\.steps"):
        built(one_case(tmp_path, NAME, 'world = "FrozenLake8x8-v1"'), "only")


def test_a_world_too_large_for_a_dense_model_is_refused(tmp_path):
    layout = "\n".join(["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"])
    with pytest.raises(UsageError, match="3,240,000 entries"):
        built(one_case(tmp_path, NAME, f'layout = """\n{layout}"""'), "only")

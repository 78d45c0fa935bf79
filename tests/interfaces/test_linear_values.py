import edits
import numpy as np
import pytest

from grader.core.errors import UsageError
from grader.replay import matching

NAME = "linear-values"
UPDATE = "w += alpha * (target - w @ x) * x"
RETURN = "sum(gamma**k * reward for k, reward in enumerate(rewards[t:]))"
BACKWARD = {"in enumerate(states)": "in list(enumerate(states))[::-1]"}

RIGHT = {
    "reports its progress": {
        "for _ in range(episodes):": "for n in range(episodes):\n        n % (episodes // 10)"
    },
    "textbook": {},
    "backward": BACKWARD,
    "float32": {"len(features(0)))": "len(features(0)), np.float32)"},
    "dict": {"return w": "return dict(enumerate(w))"},
    "spoils its features": {UPDATE: "x *= alpha * (target - w @ x); w += x"},
    "resets once more": {"    return w": "    env.reset(seed=1)\n    return w"},
    "takes a trial step first": {"    w = np": "    env.reset(); env.step(0)\n    w = np"},
    "is evaluated afterwards": {
        "    return w": "    env.reset(); env.step(0); env.step(0)\n    return w"
    },
}
WRONG = {
    "sign-error": {"w += alpha": "w -= alpha"},
    "feature-factor-missing": {"w @ x) * x": "w @ x)"},
    "old-value-not-subtracted": {"(target - w @ x)": "target"},
    "error-recomputed-per-weight": {
        UPDATE: "for i in range(len(w)): w[i] += alpha * (target - w @ x) * x[i]"
    },
    "weights-blended-like-a-table": {UPDATE: "w = (1 - alpha) * w + alpha * target * x"},
    "gradient-doubled": {"w += alpha": "w += 2 * alpha"},
    "weights-reset-each-episode": {"        state, _ =": "        w *= 0\n        state, _ ="},
    "no-bootstrap": {RETURN: "rewards[t]"},
    "no-discount": {"gamma**k * ": ""},
    "wrong-gamma": {"gamma**k": "0.9**k"},
    "wrong-alpha": {"w += alpha": "w += 0.01"},
    "td-instead-of-monte-carlo": {
        RETURN: "rewards[t] + gamma * sum(w @ features(s) for s in states[t + 1 : t + 2])"
    },
    "whole-episode-return": {"rewards[t:]": "rewards"},
    "return-misses-first-reward": {"rewards[t:]": "rewards[t + 1 :]"},
    "discount-from-episode-start": {"rewards[t:]": "rewards[t:], t"},
    "first-visit-only": {UPDATE: UPDATE + " * (state not in states[:t])"},
    "wrong-episode-count": {"range(episodes)": "range(1, episodes)"},
    "episode-abandoned": {"while not terminated": "while len(states) < 2"},
    "steps-past-the-end": {"        for t, state": "        env.step(0)\n        for t, state"},
    "several-possible-mistakes": {"return w": "return 0 * w"},
    "unknown-mistake": {"w += alpha": "w += 1.01 * alpha"},
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_learner_earns_everything(style):
    view = edits.graded_textbook(NAME, "quadratic", RIGHT[style])
    assert (view.result.points, edits.codes(view)) == (1, [])


@pytest.mark.parametrize("order", [{}, BACKWARD], ids=["forward", "backward"])
@pytest.mark.parametrize("code", WRONG)
def test_a_mistake_is_named_and_loses_the_update(code, order):
    changes = WRONG[code] if code == "steps-past-the-end" else WRONG[code] | order
    view = edits.graded_textbook(NAME, "long", changes)
    assert (edits.codes(view), edits.credits(view)["update"]) == ([code], 0)


def test_the_lecture_corridor_gives_the_lecture_weights():
    view = edits.graded_textbook(NAME, "lecture", {})
    assert view.record.data["weights"] == pytest.approx([0.84, 0.04], abs=1e-3)
    assert view.result.quality > 0.999


def test_the_line_is_drawn_beside_a_polynomial_that_strays():
    *_, line, polynomial = edits.graded_textbook(NAME, "lecture", {}).figures[0].series
    errors = [np.abs(np.array(s.y) - 0.84 - 0.04 * np.array(s.x)).max() for s in (line, polynomial)]
    assert errors[0] < 0.005 and errors[1] > 0.3


def test_the_worked_step_can_be_checked_by_hand():
    step = edits.step(edits.graded_textbook(NAME, "lecture", WRONG["feature-factor-missing"]))
    assert (step.episode, step.step, step.working) == (1, 1, "0 + 0.015 * (0.84 - 0) * 0")
    assert (step.expected, step.theirs) == (0, pytest.approx(0.0126))


@pytest.mark.parametrize("answer", ["w * np.nan", "w * np.inf", "w * 1e308", "w[:1]", "None"])
def test_a_senseless_answer_earns_nothing_and_can_be_shown(answer):
    view = edits.graded_textbook(NAME, "lecture", {"return w": f"return {answer}"})
    assert view.result.status in ("failed", "invalid")
    edits.assert_curves_are_finite(view)


def test_hidden_rewards_follow_the_secret(monkeypatch):
    monkeypatch.setattr(matching, "matches", lambda *_: [])  # A guess is no known mistake.
    guess = {"return w": "return [1.5, 0.3]"}
    qualities = {
        edits.graded_textbook(NAME, "short", guess, chr(n)).result.quality for n in range(6)
    }
    assert len(qualities) > 1 and min(qualities) == 0


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [("alpha = 0.1", "alpha above 0.059"), ("step = 0.0", "same value")],
)
def test_a_pointless_case_is_refused(tmp_path, parameters, cause):
    with pytest.raises(UsageError, match=cause):
        edits.with_parameters(tmp_path, NAME, parameters)

import edits
import pytest

from grader.cases.feature_worlds import family
from grader.core.errors import UsageError
from grader.grading.scoring import score_case
from reference.robot import Priorities

NAME = "approximate-q"
BEST = "max(w @ features(next_state, a) for a in actions)"
GREEDY = "np.argmax([w @ features(state, a) for a in actions])"
UPDATE = "w += alpha * diff * f"
CHOOSE = f"""\
    def choose(state):
        return random.choice(actions) if random.random() < epsilon else {GREEDY}

    for _ in range(episodes):
"""
CHOOSES_FIRST = {
    "            if random.random() < epsilon:\n                action = random.choice(actions)\n"
    f"            else:\n                action = {GREEDY}\n": "            action = following\n",
    "    for _ in range(episodes):\n": CHOOSE,
    "        terminated = t": "        following = choose(state)\n        terminated = t",
    "            future =": "            following = choose(next_state)\n            future =",
}

RIGHT = {
    "reports its progress": {
        "for _ in range(episodes):": "for n in range(episodes):\n        n % (episodes // 10)"
    },
    "textbook": {},
    "chooses before updating": CHOOSES_FIRST,
    "float32": {"len(features(0, 0)))": "len(features(0, 0)), np.float32)"},
    "last of ties": {GREEDY: "max(actions[::-1], key=lambda a: w @ features(state, a))"},
    "samples the space": {"random.choice(actions)": "env.action_space.sample()"},
    "takes a trial step first": {"    w = np": "    env.reset(); env.step(0)\n    w = np"},
    "is evaluated afterwards": {
        "    return w": "    env.reset(); env.step(0); env.step(0)\n    return w"
    },
}
WRONG = {
    "sign-error": {"w += alpha": "w -= alpha"},
    "feature-factor-missing": {"diff * f": "diff"},
    "old-value-not-subtracted": {" - w @ f\n": "\n"},
    "no-discount": {"gamma * future": "future"},
    "wrong-alpha": {"w += alpha": "w += 0.1"},
    "wrong-gamma": {"gamma * future": "0.99 * future"},
    "alpha-gamma-swapped": {"episodes, alpha, gamma,": "episodes, gamma, alpha,"},
    "max-over-current-state": {"features(next_state, a)": "features(state, a)"},
    "min-instead-of-max": {"else max(": "else min("},
    "argmax-instead-of-max": {BEST: "np.argmax([w @ features(next_state, a) for a in actions])"},
    "misplaced-bracket": {"gamma * future - w @ f": "gamma * (future - w @ f)"},
    "state-not-advanced": {"            state = next_state\n": ""},
    "max-clipped-at-zero": {BEST: f"max(0, {BEST})"},
    "same-action-in-target": {BEST: "w @ features(next_state, action)"},
    "sarsa-instead-of-q": CHOOSES_FIRST | {BEST: "w @ features(next_state, following)"},
    "bootstraps-past-the-end": {"0 if terminated else ": ""},
    "terminal-update-skipped": {UPDATE: UPDATE + " * (not terminated)"},
    "truncation-as-terminal": {"0 if terminated else": "0 if terminated or truncated else"},
    "wrong-episode-count": {"range(episodes)": "range(episodes + 1)"},
    "steps-past-the-end": {"not (terminated or truncated)": "not terminated"},
}
EXPLORING = {
    "no-exploration": {"< epsilon": "< 0"},
    "epsilon-inverted": {"< epsilon": "> epsilon"},
    "wrong-epsilon": {"< epsilon": "< 0.1"},
    "epsilon-decays": {
        "    for _ in range(episodes):": "    for _ in range(episodes):\n        epsilon *= 0.98"
    },
    "biased-exploration": {"random.choice(actions)": "random.choice(actions[:-1])"},
}


@pytest.mark.parametrize("case", ["hasty-robot", "new-maze"])
@pytest.mark.parametrize("style", RIGHT)
def test_a_right_learner_earns_everything(style, case):
    view = edits.graded_textbook(NAME, case, RIGHT[style])
    assert (view.result.points, edits.codes(view)) == (1, [])
    assert view.result.quality > 0.9


@pytest.mark.parametrize("code", WRONG)
def test_a_mistake_is_named_with_a_step_that_shows_it(code):
    view = edits.graded_textbook(NAME, "maze", WRONG[code])
    assert (edits.codes(view), edits.credits(view)["update"]) == ([code], 0)
    if code not in ("wrong-episode-count", "steps-past-the-end"):
        assert edits.step(view).expected != edits.step(view).theirs


@pytest.mark.parametrize("code", EXPLORING)
def test_wrong_exploration_keeps_the_update(code):
    view = edits.graded_textbook(NAME, "careful-robot", EXPLORING[code])
    credits = edits.credits(view)
    assert (edits.codes(view), credits["update"], credits["exploration"]) == ([code], 1, 0)


@pytest.mark.parametrize(
    ("draw", "code"), [("< 0.4", "wrong-epsilon"), ("> epsilon", "epsilon-inverted")]
)
def test_a_constant_is_told_from_an_inverted_epsilon_of_the_same_size(draw, code):
    assert edits.codes(edits.graded_textbook(NAME, "hasty-robot", {"< epsilon": draw})) == [code]


def test_a_constant_between_the_hidden_epsilons_shows_on_a_public_case():
    view = edits.graded_textbook(NAME, "robot", {"< epsilon": "< 0.35"})
    assert edits.codes(view) == ["wrong-epsilon"]


def test_an_unknown_mistake_shows_its_first_wrong_step():
    changes = {"    w = np": "    n = 0\n    w = np", UPDATE: f"n += 1; {UPDATE} * (n != 4)"}
    view = edits.graded_textbook(NAME, "robot", changes)
    step = edits.step(view)
    assert (edits.codes(view), step.episode, step.step) == (["unknown-mistake"], 1, 4)
    before = edits.worked(step.working.split(" + ")[0])
    assert step.theirs == pytest.approx(before, rel=1e-5) != step.expected


def test_a_crash_in_the_full_run_is_still_diagnosed_from_the_probe():
    changes = WRONG["sign-error"] | {"    return w": "    assert episodes < 5\n    return w"}
    view = edits.graded_textbook(NAME, "maze", changes)
    assert (view.result.status, edits.codes(view)) == ("error", ["sign-error"])


@pytest.mark.parametrize("answer", ["w * np.nan", "np.full(len(w), 1e308)", "w[1:]"])
def test_a_senseless_answer_earns_nothing_and_can_be_shown(answer):
    view = edits.graded_textbook(NAME, "maze", {"return w": f"return {answer}"})
    assert view.result.status in ("failed", "invalid")
    edits.assert_curves_are_finite(view)


def test_public_weights_are_useless_on_a_hidden_case():
    public = edits.graded_textbook(NAME, "robot", {})
    assignment, case = edits.built(NAME, "careful-robot")
    walker = edits.solution(NAME, ("return w", f"return {public.record.data['weights']}"))
    result = score_case(assignment, case, [edits.run(assignment, case, walker)]).result
    assert (case.hidden, result.points) == (True, 0)


def test_every_step_of_the_terrain_is_drawn_with_one_pose():
    terrain, *poses = edits.graded_textbook(NAME, "robot", {}).figures[0].series
    assert sorted(x for pose in poses for x in pose.x) == [x + 0.5 for x in terrain.x[:-1]]
    assert all(pose.x for pose in poses)


def test_no_unseen_world_is_the_training_one():
    worlds = family("robot", Priorities(), b"seed", shuffled=False)
    assert len({one.profile.tobytes() for one in (worlds.training, *worlds.unseen)}) == 5


def test_a_robot_that_needs_no_learning_is_refused(tmp_path):
    with pytest.raises(UsageError, match="always chooses V"):
        edits.with_parameters(tmp_path, NAME, "pitch = 0, smoothness = 0")

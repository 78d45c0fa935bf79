import random
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import reference as rl
from reference import Model, schedules
from reference.sampling import Lottery

every_learner = pytest.mark.parametrize(
    "learn", [rl.q_learning, rl.sarsa, partial(rl.dyna_q, planning_steps=2)]
)
# The last step names state 0 as its successor, so bootstrapping past the end would show.
CORRIDOR = Model.from_table([[[(1.0, 1, -1.0, False)]], [[(1.0, 0, 10.0, True)]]], gamma=0.9)
LOOP = Model.from_table([[[(1.0, 0, 2.0, False)], [(1.0, 0, -4.0, False)]]], gamma=0.9)
CLASSIC = rl.Maze(("...G", ".#.D", "S..."), rl.Slip(0.8, 0.1, 0.1)).model()


def scripted(*numbers):
    return SimpleNamespace(random=iter(numbers).__next__)


@pytest.mark.parametrize("learn", [rl.q_learning, rl.sarsa])
def test_two_episodes_by_hand(learn):
    # First -0.2 and 2. Then -0.2 + 0.2 (-1 + 0.9 * 2 + 0.2) and 2 + 0.2 (10 - 2).
    learned = learn(CORRIDOR, random.Random(0), episodes=2, alpha=0.2)
    assert learned.q[:, 0] == approx([0.0, 3.6])
    assert (learned.returns.tolist(), learned.lengths.tolist()) == ([9, 9], [2, 2])


def test_td_by_hand():
    values = rl.td_evaluation(
        CORRIDOR, np.zeros(2, int), random.Random(0), episodes=1, alpha=0.2, gamma=0.7, initial=3
    )
    assert values == approx([3 + 0.2 * (-1 + 0.7 * 3 - 3), 3 + 0.2 * (10 - 3)])


@pytest.mark.parametrize(("learn", "future"), [(rl.q_learning, 0.4), (rl.sarsa, 0.0)])
def test_q_learning_bootstraps_from_the_best_action_and_sarsa_from_the_next(learn, future):
    # One number starts the episode; then each step takes two to choose and one to move.
    rng = scripted(0, *[0, 0.1, 0], *[0, 0.9, 0], *[0, 0.9, 0])
    learned = learn(LOOP, rng, steps=2, alpha=0.2, epsilon=1)
    assert learned.q[0] == approx([0.4, 0.2 * (-4 + 0.9 * future)])


@pytest.mark.parametrize("learn", [rl.q_learning, rl.sarsa])
def test_a_truncated_step_still_bootstraps(learn):
    model = Model.from_table([[[(1.0, 0, 2.0, False)]]])
    learned = learn(model, random.Random(0), episodes=2, max_steps=1, alpha=0.2, gamma=0.7)
    assert learned.q[0, 0] == approx(0.4 + 0.2 * (2 + 0.7 * 0.4 - 0.4))


def test_dyna_repeats_a_remembered_step():
    learned = rl.dyna_q(CORRIDOR, random.Random(0), steps=1, alpha=0.2, planning_steps=2)
    assert learned.q[:, 0] == approx([-(1 - 0.8**3), 0])


@every_learner
@pytest.mark.parametrize(
    ("budget", "lengths"),
    [
        ({"episodes": 2, "steps": 99}, [4, 4]),
        ({"episodes": 9, "steps": 10}, [4, 4, 2]),
        ({"episodes": 0}, []),
    ],
)
def test_the_first_limit_stops_it(learn, budget, lengths):
    assert learn(LOOP, random.Random(0), max_steps=4, **budget).lengths.tolist() == lengths


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"steps": -1},
        {"steps": 5, "max_steps": 0},
        {"steps": 5, "alpha": 2},
        {"steps": 5, "gamma": -1},
        {"steps": 5, "epsilon": lambda episode: -episode},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"must be|give episodes"):
        rl.q_learning(CORRIDOR, random.Random(0), **settings)


@every_learner
def test_forbidden_actions_are_never_taken(learn):
    model = Model.from_table([[[], [(0.5, 0, -1.0, False), (0.5, 0, -1.0, True)]]])
    learned = learn(model, random.Random(0), episodes=50, epsilon=0.5)
    assert learned.policy.tolist() == [1]
    assert learned.q[0, 0] == -np.inf < learned.q[0, 1]
    assert learned.returns == approx(-learned.lengths)


@every_learner
def test_results_rest_only_on_the_random_numbers(learn):
    bare = SimpleNamespace(random=random.Random(3).random)
    first, second = (learn(CLASSIC, rng, steps=500) for rng in (bare, random.Random(3)))
    assert np.array_equal(first.q, second.q)


def test_q_learning_converges_under_a_falling_alpha():
    alpha = schedules.harmonic(0.5, halved_at=50)
    learned = rl.q_learning(CLASSIC, random.Random(0), episodes=10_000, alpha=alpha, epsilon=1)
    assert learned.q == approx(rl.solve(CLASSIC).q, abs=0.08)


def test_schedules():
    assert list(map(schedules.linear(1, 0.2, 4), (0, 1, 4, 9))) == approx([1, 0.8, 0.2, 0.2])
    assert list(map(schedules.exponential(0.8, 0.5, 0.3), range(3))) == approx([0.8, 0.4, 0.3])
    assert list(map(schedules.harmonic(0.6, 10), (0, 10, 20))) == approx([0.6, 0.3, 0.2])


def test_an_impossible_outcome_is_never_drawn():
    lottery = Lottery([0, 0.3, 0, 0.7 - 1e-12, 0], scripted(0, 0.29, 0.3, 1 - 1e-16).random)
    assert [lottery.draw() for _ in range(4)] == [1, 1, 3, 3]


def test_counting_a_model_by_hand():
    rows = [
        (0, 0, 1.0, 1, False),
        (0, 0, 3.0, 1, False),
        (0, 0, 5.0, 1, True),
        (1, 1, 6.0, 0, True),
    ]
    experience = rl.Experience(*map(np.array, zip(*rows, strict=True)))
    model = rl.estimate_model(experience, 2, 2, gamma=0.5)
    assert model.probability[0, 0] == approx([2 / 3, 1 / 3])
    assert model.reward[0, 0].tolist() == [2, 5]
    assert rl.solve(model).q == approx(np.array([[2 / 3 * (2 + 3) + 5 / 3, 0], [0, 6]]))
    with pytest.raises(ValueError, match="state 1, action 1"):
        rl.estimate_model(experience, 2, 1)


@pytest.mark.parametrize(("steps", "expected"), [(0, 0), (30_000, 0.7053)])
def test_planning_in_a_learnt_model(steps, expected):
    experience = rl.gather(CLASSIC, rl.uniform_policy(CLASSIC), random.Random(0), steps=steps)
    model = rl.estimate_model(experience, CLASSIC.n_states, CLASSIC.n_actions)
    assert len(experience.state) == steps
    assert rl.start_value(model, rl.solve(model).values) == approx(expected, abs=0.02)

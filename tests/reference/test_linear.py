import random
from dataclasses import replace

import numpy as np
import pytest

import reference as rl
from reference import linear, robot
from reference.maze_features import FEATURE_NAMES, maze_features

CORRIDOR = [0.84, 0.88, 0.92, 0.96, 1.00]
WALK = np.zeros(5, int)


def test_the_corridor_has_the_lecture_values():
    assert rl.evaluate(linear.corridor(), WALK) == pytest.approx(CORRIDOR)


def test_slips_make_each_cell_cost_more():
    assert rl.evaluate(linear.corridor(slip=0.2), WALK) == pytest.approx([0.8, 0.85, 0.9, 0.95, 1])


def test_one_step_of_descent():
    weights, features = np.array([1.0, 2.0]), np.array([1.0, 0.5])
    assert linear.sgd_step(weights, features, 1 + 0.9 * 3, 0.1) == pytest.approx([1.17, 2.085])


def test_returns_are_discounted_from_each_step():
    assert linear.discounted_returns([1, -2, 4], 0.25) == [0.75, -1, 4]


def test_descent_finds_the_line_through_the_corridor():
    features = linear.polynomial_features(range(5), 1)
    weights = linear.gradient_monte_carlo(
        linear.corridor(), WALK, features, random.Random(0), episodes=600, alpha=0.03
    )
    assert weights == pytest.approx([0.84, 0.04], abs=1e-6)


def test_a_high_degree_meets_every_cell_and_misses_the_next():
    weights = linear.least_squares(linear.polynomial_features(range(5), 7), CORRIDOR)
    values = linear.polynomial_features(range(6), 7) @ weights
    assert values[:5] == pytest.approx(CORRIDOR) and abs(values[5] - 1.04) > 1


def test_a_feature_for_each_pair_makes_it_tabular_q_learning():
    model = rl.Maze(("S..", ".DG"), gamma=0.9).model()
    features = np.eye(24).reshape(6, 4, 24)
    weights = linear.approximate_q_learning(
        model, features, random.Random(0), episodes=600, alpha=1, epsilon=1, max_steps=7
    )
    assert (features @ weights)[:4] == pytest.approx(rl.solve(model).q[:4])


def test_forbidden_actions_are_refused():
    model = rl.Model.from_table([[[(1.0, 0, 0.0, True)], []]])
    with pytest.raises(ValueError, match="every action"):
        linear.approximate_q_learning(
            model, np.ones((1, 2, 1)), random.Random(0), episodes=1, alpha=0.1
        )


def test_maze_features_describe_each_move():
    features = maze_features(rl.Maze(("S.G", "D#.")))
    assert len(FEATURE_NAMES) == 6 and features[0].tolist() == [
        [1, 1, 0, 0, 0, 1],
        [1, 1, 1, 0, 1, 0],
        [1, 1, 0, 1, 0, 0],
        [1, 1, 0, 0, 1, 1],
    ]


@pytest.mark.parametrize(
    ("heights", "pose"),
    [
        ([0, 0.6, 1.2, 1.8], "I"),
        ([0, 0, 0, 0], "V"),
        ([0, 1, 1, 1], "L"),
        ([1, 0, 0, 0], "soft U"),
        ([0, 0.4, 0, 0.4], "hard U"),
    ],
)
def test_each_pose_is_best_on_its_own_terrain(heights, pose):
    world = robot.robot_world(np.array(heights, float), robot.Priorities())
    assert world.action_names[rl.solve(world.model).policy[0]] == pose


def test_the_reward_weighs_speed_pitch_and_jolts():
    priorities = robot.Priorities(pitch=2, smoothness=3, speed=5)
    reward = priorities.reward(np.array([0.0, 1, 1, 1]), robot.POSES[0], robot.POSES[2])
    assert reward == pytest.approx(5 * 0.5 - 2 * (0.5 - 0.2) - 3 * (0.8 + 0.1))


def test_haar_features_see_a_step_at_any_altitude():
    features = robot.robot_features(np.array([7.0, 8, 8, 8]))[0, 2]
    active = {name: f for name, f in zip(robot.FEATURE_NAMES, features, strict=True) if f}
    ones = dict.fromkeys(["bias", "changes pose", "L: bias", "L: edge +", "L: line +"], 1)
    assert active == ones | {"L: wide edge +": 0.25}


def test_the_robot_drives_well_on_terrain_that_it_never_saw():
    rng = random.Random(0)
    profiles = [robot.generate_profile(15, rng) for _ in range(2)]
    training, unseen = (robot.robot_world(one, robot.Priorities()).model for one in profiles)
    known, new = map(robot.robot_features, profiles)
    weights = linear.approximate_q_learning(
        replace(training, gamma=0.4), known, rng, episodes=60, alpha=0.06, epsilon=0.4
    )
    achieved = rl.evaluate(unseen, linear.greedy_choices(new @ weights))[0]
    assert achieved == pytest.approx(rl.solve(unseen).values[0], abs=0.5)
    assert achieved > rl.evaluate(unseen, np.zeros(unseen.n_states, int))[0] + 10

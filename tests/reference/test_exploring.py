import random

import pytest

from reference.exploring import scheduled_q_learning, with_two_goals
from reference.generate import distances_from, generate_maze
from reference.maze import Maze, Rewards


def test_rates_are_given_the_steps_taken_and_the_counts():
    """Greedy on "SG": up bumps and falls to -1, then right ends two episodes."""
    asked = []

    def alpha(taken, tries):
        asked.append((taken, tries))
        return 1 / tries

    def epsilon(taken, visits):
        assert visits == taken + 1
        return 0.0

    model = Maze(("SG",), rewards=Rewards(step=-1, goal=5)).model()
    run = scheduled_q_learning(model, random.Random(0), epsilon=epsilon, alpha=alpha, episodes=2)
    assert asked == [(0, 1), (1, 1), (2, 2)]
    assert run.q[0].tolist() == [-1, 4, 0, 0]
    assert run.returns.tolist() == [3, 4]


@pytest.mark.parametrize(("side", "steps"), [(5, 5), (8, 8)])
def test_the_near_goal_pays_half_and_is_off_the_way(side, steps):
    rng = random.Random(side)
    plain = (generate_maze(side, side, rng, rewards=Rewards(goal=20)) for _ in range(20))
    mazes = [maze for one in plain if (maze := with_two_goals(one, rng)).cell_rewards]
    assert len(mazes) > 10
    for maze in mazes:
        near, far = sorted(maze.goals, key=maze.reward_at)
        assert (maze.reward_at(near), maze.reward_at(far)) == (10, 20)
        floor = set(maze.cells) - set(maze.dangers)
        assert distances_from(maze.start, floor)[near] == steps - 3
        assert distances_from(maze.start, floor - {near})[far] == steps


def test_a_maze_with_no_room_is_left_alone():
    corridor = Maze(("S....G",))
    assert with_two_goals(corridor, random.Random(0)) is corridor

import random
from types import SimpleNamespace

import pytest

from reference import MazeError, Rewards, generate_maze, reachable, solve


@pytest.mark.parametrize(
    ("height", "width", "walls", "goals", "dangers", "seeds"),
    [
        (3, 4, 0.2, 1, 1, 100),
        (3, 4, 0.0, 1, 0, 10),
        (5, 5, 0.3, 2, 3, 50),
        (11, 11, 0.2, 1, 4, 20),
        (11, 11, 0.35, 2, 4, 20),
        (100, 100, 0.3, 3, 50, 1),
    ],
)
def test_mazes_are_as_asked_and_in_one_piece(height, width, walls, goals, dangers, seeds):
    for seed in range(seeds):
        maze = generate_maze(
            height, width, random.Random(seed), walls=walls, goals=goals, dangers=dangers
        )
        assert (maze.height, maze.width) == (height, width)
        assert (len(maze.goals), len(maze.dangers)) == (goals, dangers)
        assert str(maze).count("#") == round(walls * height * width)
        assert reachable(maze.model("exit")).all()


@pytest.mark.parametrize(("height", "width", "least"), [(3, 4, 3), (11, 11, 8)])
def test_the_goal_is_far_and_could_be_anywhere(height, width, least):
    costs = Rewards(step=-1, goal=0, danger=-1000)
    mazes = [generate_maze(height, width, random.Random(s), rewards=costs) for s in range(60)]
    for maze in mazes:
        assert -1000 < solve(maze.model()).values[maze.state_of[maze.start]] <= -least + 1e-9
    assert len(set(mazes)) >= 55
    for places in [maze.start for maze in mazes], [maze.goals[0] for maze in mazes]:
        assert max(map(places.count, places)) <= 20


def test_a_maze_rests_only_on_the_random_numbers():
    bare = SimpleNamespace(random=random.Random(4).random)
    assert generate_maze(9, 9, bare) == generate_maze(9, 9, random.Random(4))


@pytest.mark.parametrize(
    ("size", "settings", "message"),
    [
        ((1, 5), {}, "at least 2"),
        ((10**9, 5), {}, "limit"),
        ((5, 5), {"walls": 20}, "share"),
        ((5, 5), {"goals": 0}, "at least 1 goal"),
        ((3, 4), {"dangers": 9}, "at most half"),
        ((9, 9), {"dangers": 39, "walls": 0.4}, "no room"),
    ],
)
def test_impossible_requests(size, settings, message):
    with pytest.raises(MazeError, match=message):
        generate_maze(*size, random.Random(0), **settings)

"""What a submission can observe of `kuimaze` and `gym`."""

import copy
import random
import sys
from collections import Counter, namedtuple
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[2] / "grader/inside/student-packages"))

import gym
from kuimaze import ACTION, SHOW, HardMaze, MDPMaze, State, keyboard, maze

WHITE, BLACK, GREY = (255, 255, 255), (0, 0, 0), (9, 9, 9)
START, GOAL, DANGER = (0, 0, 255), (255, 0, 0), (0, 255, 0)
CORRIDOR = [[DANGER, START, GOAL]]
ROOM = [[START, GREY, GOAL], [WHITE, BLACK, DANGER]]
UP, RIGHT, DOWN, LEFT = range(4)


def test_a_weighted_state_is_a_plain_pair_that_knows_its_reward():
    state = copy.deepcopy(maze.weighted_state(1, 2, -0.5))
    assert (state.x, state.y, state.reward, len(state)) == (1, 2, -0.5, 2)
    assert {(1, 2): "found"}[state] == "found"
    assert State(1, 1) < state == maze.state(x=1, y=2)


def test_listed_states_serve_code_for_triples_and_code_for_pairs():
    states = MDPMaze(ROOM).get_all_states()
    for _ in range(20):  # Python specialises code that runs often.
        assert [pay for x, y, pay in states] == [state[2] for state in states]
        assert [(x, y) for x, y in states] == [state[:2] for state in states] == states
    assert [state[2] for state in states] == [-0.04, -0.04, -0.04, 1, -1]
    assert np.arange(6).reshape(3, 2)[states[-1]] == 5


def test_enums_and_constants():
    assert [(action.name, action.value, str(action)) for action in ACTION] == [
        ("UP", 0, "^"),
        ("RIGHT", 1, ">"),
        ("DOWN", 2, "v"),
        ("LEFT", 3, "<"),
    ]
    assert ACTION.UP != 0
    assert [show.name for show in map(SHOW, range(3))] == ["NONE", "EXPLORED", "FULL_MAZE"]
    assert (maze.REWARD_NORMAL, maze.REWARD_GOAL, maze.REWARD_DANGER) == (-0.04, 1, -1)
    assert (keyboard.SKIP, keyboard.wait_n_or_s(), keyboard.getch()) == (False, None, "n")


def test_states_go_column_by_column_from_a_list_an_array_or_a_file(tmp_path):
    pixels = np.array(ROOM, dtype=np.uint8)
    Image.fromarray(pixels).save(tmp_path / "room.bmp")
    for source in (ROOM, pixels, tmp_path / "room.bmp", str(tmp_path / "room.bmp")):
        states = HardMaze(map_image=source).get_all_states()
        assert states == [(0, 0), (0, 1), (1, 0), (2, 0), (2, 1)]
        assert [state.reward for state in states] == [-0.04, -0.04, -0.04, 1, -1]


def test_the_last_start_wins():
    assert HardMaze([[START, START, GOAL]]).reset() == (1, 0, 0.0)


@pytest.mark.parametrize("seed", range(5))
def test_without_a_map_a_random_walk_reaches_the_goal_of_a_5x5_maze(seed):
    random.seed(seed)
    env = HardMaze()
    assert [space.n for space in env.observation_space.spaces] == [5, 5]
    assert any(env.step(random.randrange(4))[2] for _ in range(5000))


@pytest.mark.parametrize(
    ("settings", "error", "cause"),
    [
        ({"map_image": [[WHITE, GOAL]]}, ValueError, "no start"),
        ({"map_image": [[0, 255]]}, ValueError, "rgb"),
        ({"probs": [0.8, 0.1, 0.1, 0.1]}, AssertionError, "sum to 1"),
        ({"grad": (1, 0)}, AssertionError, "grad"),
    ],
)
def test_bad_settings_name_their_cause(settings, error, cause):
    with pytest.raises(error, match=cause):
        HardMaze(**settings)


def test_a_terminal_pays_on_entry_and_play_goes_on():
    env = HardMaze(CORRIDOR)
    steps = [env.step(action) for action in (UP, RIGHT, UP, LEFT, np.int64(LEFT))]
    assert steps == [
        ((1, 0, 0.0), -0.04, False, None),
        ((2, 0, 0.0), 0.96, True, None),
        ((2, 0, 0.0), 2.0, True, None),
        ((1, 0, 0.0), 1.0, False, None),
        ((0, 0, 0.0), -1.04, True, None),
    ]
    observation, reward, done, _ = steps[0]
    kinds = [type(item) for item in (observation, *observation, reward, done)]
    assert kinds == [tuple, int, int, float, np.float64, bool]
    assert (len(env._path), env._visited, env._curr_state) == (6, [(1, 0), (2, 0), (0, 0)], (0, 0))


@pytest.mark.parametrize(
    ("action", "error"),
    [(4, AssertionError), (-1, AssertionError), (1.0, TypeError), (ACTION.UP, TypeError)],
)
def test_step_takes_only_the_numbers_0_to_3(action, error):
    with pytest.raises(error):
        HardMaze(CORRIDOR).step(action)


@pytest.mark.parametrize(("way", "cell"), list(enumerate([(1, 0), (0, 1), (2, 1), (1, 2)])))
def test_probs_go_forward_left_right_backward(way, cell):
    cross = [[WHITE] * 3, [WHITE, START, WHITE], [WHITE] * 3]
    assert HardMaze(cross, probs=np.eye(4)[way]).step(UP)[0][:2] == cell


def test_gaining_depth_costs_reward():
    env = HardMaze(ROOM, grad=(0.12345, -0.5))
    assert env.step(RIGHT)[:2] == ((1, 0, 0.123), pytest.approx(-0.163))
    env.reset()
    assert env.step(DOWN)[:2] == ((0, 1, -0.5), pytest.approx(0.46))


def test_node_rewards_are_indexed_by_row_in_an_array_and_by_column_in_a_file(tmp_path):
    by_row = np.array([[1, 2, 3], [4, 5, 6]])
    np.save(tmp_path / "rewards.npy", by_row.T)
    for source in (by_row, by_row.tolist(), str(tmp_path / "rewards.npy")):
        env = HardMaze(ROOM, probs=[1, 0, 0, 0], node_rewards=source)
        assert [env.step(RIGHT)[1] for _ in range(2)] == [1, 2 + 3]
    with pytest.warns(UserWarning, match="2 rows and 3 columns"):
        assert HardMaze(ROOM, node_rewards=by_row.T).step(RIGHT)[1] == -0.04


def test_a_subclass_needs_only_a_description(tmp_path, monkeypatch):
    class Remote(HardMaze):
        def __init__(self):
            self._describe(3, 2, [State(0, 1)])

    monkeypatch.chdir(tmp_path)
    env = Remote()
    assert env.get_all_states() == [(0, 1)]
    assert repr(env.observation_space) == "Tuple(Discrete(3), Discrete(2))"
    assert (env.action_space.n, env.unwrapped, env.spec, env.MAP) == (4, env, None, None)
    assert env.reward_range == (-np.inf, np.inf)
    assert "human" in env.metadata["render.modes"]
    env.render(mode="human", close=False, visited=None, explored=None)
    env.visualise([{"x": 0, "y": 1, "value": 0.5}])
    assert (env.save_path(), env.save_eps(), env.close()) == (None, None, None)
    assert not list(tmp_path.iterdir())


def test_seed_sets_only_the_environments_own_generator():
    env = HardMaze(CORRIDOR)
    before = random.getstate(), env.action_space.np_random
    assert env.seed(5) == [5]
    first = env.np_random.rand()
    env.seed(5)
    assert env.np_random.rand() == first
    assert (random.getstate(), env.action_space.np_random) == before


def test_discrete_samples_uniform_ints_and_can_be_reseeded_either_way():
    space = gym.spaces.Discrete(4)
    assert space.seed(3) == [3]
    drawn = [space.sample() for _ in range(4000)]
    assert Counter(drawn) == pytest.approx(dict.fromkeys(range(4), 1000), abs=120)
    assert {type(action) for action in drawn} == {int}
    space.np_random.seed(3)
    assert [space.sample() for _ in range(50)] == drawn[:50]
    space.np_random.seed()
    gym.spaces.prng.seed()
    assert [space.sample() for _ in range(50)] != drawn[:50]


def test_spaces_know_their_members():
    space = HardMaze(ROOM).observation_space
    assert space.sample() in space
    assert [x in space[0] for x in (2, np.int8(0), 3, -1, 1.0)] == [True, True, False, False, False]
    assert [x in space for x in ((2, 1), (1, 2), (0, 0, 0), 0)] == [True, False, False, False]


def test_a_wrapped_environment_can_be_copied_and_stepped():
    env = copy.deepcopy(gym.Wrapper(HardMaze(CORRIDOR)))
    assert env.action_space.sample() in range(4)
    assert (env.reset(), env.step(RIGHT)[2]) == ((1, 0, 0.0), True)


def test_an_mdp_reads_any_kind_of_state():
    problem = MDPMaze(ROOM, probs=[0.8, 0.1, 0.1, 0])
    Own = namedtuple("Own", "y x")
    states = [State(0, 0), Own(y=0, x=2), (2, 1)]
    assert [problem.is_terminal_state(state) for state in states] == [False, True, True]
    assert [problem.is_goal_state(state) for state in states] == [False, True, True]
    assert [problem.get_state_reward(curr=state) for state in states] == [-0.04, 1, -1]
    assert problem.get_reward(state1=states[1], action=ACTION.UP, state2=states[2]) == 1
    actions = problem.get_actions(states[1])
    assert (next(actions), list(actions)) == (ACTION.UP, list(ACTION)[1:])


def test_successors_are_merged_in_the_order_of_the_actual_move():
    successors = MDPMaze(ROOM, probs=[0.5, 0.125, 0.375, 0]).get_next_states_and_probs
    assert successors(State(0, 0), ACTION.DOWN) == [((0, 0), 0.375), ((1, 0), 0.125), ((0, 1), 0.5)]
    assert successors(State(2, 0), ACTION.UP) == [((2, 0), 0.875), ((2, 1), 0), ((1, 0), 0.125)]

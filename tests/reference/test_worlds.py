import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import reference as rl
from reference import worlds
from reference.gym_env import ENV_ID, MazeEnv


def test_our_cliff_is_gymnasiums():
    ours, theirs = worlds.cliff(), worlds.from_gymnasium("CliffWalking-v1")
    live = rl.reachable(theirs.model)
    assert live.sum() == 37
    assert (ours.layout, ours.cells) == (theirs.layout, theirs.cells)
    for name in ("next_state", "reward", "terminated", "start"):
        assert np.array_equal(getattr(ours.model, name)[live], getattr(theirs.model, name)[live])


def test_a_lake_keeps_its_picture_and_action_order():
    world = worlds.from_gymnasium("FrozenLake-v1", desc=["SFH", "FFG"], is_slippery=False)
    assert world.layout == ("S.D", "..G")
    targets = dict(zip(world.action_names, world.model.next_state[1, :, 0], strict=True))
    assert targets == {"left": 0, "down": 4, "right": 2, "up": 1}


def test_a_plan_for_the_taxi_earns_its_value_in_gymnasium():
    name = next(name for name in gymnasium.registry if name.startswith("Taxi"))
    world, env = worlds.from_gymnasium(name), gymnasium.make(name)
    solution = rl.solve(world.model)
    state, _ = env.reset(seed=1)
    owed, terminated = solution.values[state], False
    while not terminated:
        state, reward, terminated, truncated, _ = env.step(solution.policy[state])
        owed -= reward
        assert not truncated
    assert owed == pytest.approx(0)
    assert (world.layout, np.count_nonzero(world.model.start)) == (None, 300)


@pytest.mark.parametrize(("name", "message"), [("CartPole-v1", "no transition"), ("No-v0", "make")])
def test_an_environment_without_a_table(name, message):
    with pytest.raises(ValueError, match=message):
        worlds.from_gymnasium(name)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "kwargs", [{}, {"world": worlds.gridworld()}, {"world": worlds.random_walk().model}]
)
def test_gymnasiums_own_checks(kwargs):
    check_env(gymnasium.make(ENV_ID, **kwargs).unwrapped)


def test_an_episode_in_the_environment():
    env = gymnasium.make(ENV_ID, world=rl.Maze(("S.G",), horizon=2), render_mode="ansi")
    env.reset(seed=0)
    assert env.step(1)[:4] == (1, -0.04, False, False)
    assert env.render() == "S@G"
    assert env.step(0)[:4] == (1, -0.04, False, True)
    env.reset()
    env.step(1)
    assert env.step(1)[:3] == (2, 0.96, True)


def test_misuse_of_the_environment():
    env = MazeEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(-1)

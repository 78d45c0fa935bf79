import random

import gymnasium
import pytest

from grader.inside.crash import OverBudget
from grader.inside.drivers.gym_env import make_env
from grader.inside.stepper import Stepper
from grader.sandbox.dealer import Dealer
from reference.maze import Maze, Slip

CORRIDOR = Maze(("S.G",))
UP, RIGHT = 0, 1


class Direct:
    """A channel that leads straight to the dealer."""

    def __init__(self, dealer):
        self.dealer = dealer

    def ask(self, kind, body):
        return self.dealer.deal(bytes(body))


def environment(maze=CORRIDOR, **setup):
    dealer = Dealer(maze.model(), b"seed", 10_000, setup.get("budget"), False)
    return make_env({"world": dealer.describe(), **setup}, Stepper(Direct(dealer)))


def test_it_follows_the_gymnasium_api():
    env = environment()
    assert isinstance(env, gymnasium.Env)
    assert (env.observation_space.n, env.action_space) == (3, gymnasium.spaces.Discrete(4))
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(RIGHT)
    assert env.reset() == (0, {})
    env.step(UP)[4]["scribble"] = 1
    assert env.step(RIGHT) == (1, -0.04, False, False, {})
    assert env.step(RIGHT) == (2, 0.96, True, False, {})
    assert env.step(RIGHT) == (2, 0.0, True, False, {})


def test_each_episode_is_truncated_at_its_own_limit():
    env = environment(max_steps=2)
    for _ in range(2):
        env.reset()
        assert [env.step(UP)[3] for _ in range(3)] == [False, True, True]


def test_a_budget_counts_over_all_episodes():
    assert not hasattr(environment(), "steps_left")
    env = environment(budget=2)
    for left in (1, 0):
        env.reset()
        env.step(UP)
        assert env.steps_left == left
    with pytest.raises(OverBudget):
        env.step(UP)


def test_a_seed_changes_no_outcome():
    def walk(seed):
        env = environment(Maze(("...", ".S.", "..G"), Slip(0.4, 0.3, 0.3)))
        return [(env.reset(seed=seed), env.step(UP))[1][0] for _ in range(30)]

    assert walk(1) == walk(2)
    assert len(set(walk(1))) == 3


def test_samples_follow_their_seed_but_not_the_stream_of_random():
    space = environment().action_space

    def samples():
        space.seed(5)
        return [space.sample() for _ in range(50)]

    same_seed = random.Random(5)
    assert samples() == samples() != [int(same_seed.random() * 4) for _ in range(50)]
    assert set(samples()) == {0, 1, 2, 3}

import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from grader.inside.crash import OverBudget
from grader.inside.drivers.gym_env import make_env
from grader.inside.stepper import Stepper
from grader.sandbox.dealer import Dealer
from reference.gym_env import MazeEnv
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
    assert env.reset()[0] == 0
    assert env.step(RIGHT)[:4] == (1, -0.04, False, False)
    assert env.step(RIGHT)[:4] == (2, 0.96, True, False)
    assert env.step(RIGHT)[:4] == (2, 0.0, True, False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("setup", [{}, {"max_steps": 50, "budget": 100}])
def test_it_passes_the_check_of_gymnasium(setup):
    env = environment(Maze(("...", ".S.", "..G"), Slip(0.4, 0.3, 0.3)), **setup)
    check_env(env)
    assert env.spec.max_episode_steps == setup.get("max_steps")


def test_it_gives_what_the_handouts_environment_gives():
    graded, handed_out = environment(), MazeEnv(CORRIDOR)
    assert data_equivalence(graded.reset(seed=1), handed_out.reset(seed=1))
    assert graded.np_random.random() > 0
    for action in (UP, np.int64(RIGHT), RIGHT):
        step = graded.step(action)
        assert data_equivalence(step, handed_out.step(action))
        step[4]["action_mask"][:] = 0
    assert type(graded.action_space.sample()) is type(handed_out.action_space.sample()) is np.int64


@pytest.mark.parametrize(
    "use",
    [
        lambda n: n,
        lambda n: 0.3 / n,
        lambda n: 1 / n,
        lambda n: [1, 2] / n,
        lambda n: [0.5] * n,
        lambda n: np.ones(n, np.float32) / n,
        lambda n: np.stack([n, n - 1]),
        lambda n: pickle.loads(pickle.dumps(n)),
    ],
)
def test_the_size_of_a_space_acts_as_gymnasiums_does(use):
    assert repr(use(environment().action_space.n)) == repr(use(MazeEnv(CORRIDOR).action_space.n))


def test_no_two_steps_share_a_mask():
    env = environment()
    env.reset()
    masks = [env.step(UP)[4]["action_mask"] for _ in range(300)]
    for number, mask in enumerate(masks):
        assert mask.all()
        mask[number % 4] = 0
    assert all(mask.sum() == 3 for mask in masks)


def test_the_mask_shows_the_actions_of_the_state_that_was_reached():
    env = environment(space={"offered": [[0, 1], [1, 3], [2]]})
    assert env.reset()[1]["action_mask"].tolist() == [1, 1, 0, 0]
    assert env.step(RIGHT)[4]["action_mask"].tolist() == [0, 1, 0, 1]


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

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


def test_blackjack_gives_the_value_in_sutton_and_bartos_example_5_4():
    world = worlds.from_gymnasium("Blackjack-v1")
    sticks_on_20 = np.array([int(total < 20) for total, _, _ in world.states])
    values = rl.evaluate(world.model, sticks_on_20)
    # Theirs is the mean of 100 million episodes, so its standard error is 0.0001.
    assert values[world.states.index((13, 2, 1))] == pytest.approx(-0.27726, abs=2e-4)


def test_blackjack_gives_the_policy_in_sutton_and_bartos_figure_5_2():
    world = worlds.from_gymnasium("Blackjack-v0")
    hits = dict(zip(world.states, rl.solve(world.model).policy, strict=True))
    sticks_from = [
        [
            min(total for total in range(12, 22) if not hits[total, card, ace])
            for card in range(1, 11)
        ]
        for ace in (0, 1)
    ]
    assert sticks_from[0] == [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]
    assert sticks_from[1] == [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]


def test_every_step_of_gymnasiums_blackjack_is_in_our_table():
    world, env = worlds.blackjack(), gymnasium.make("Blackjack-v1", sab=False)
    table, number = world.model.table(), {state: i for i, state in enumerate(world.states)}
    for episode in range(300):
        state, done = env.reset(seed=episode)[0], False
        assert world.model.start[number[state]] > 0
        while not done:
            action = int(state[0] < 15 + episode % 8)
            after, reward, done, _, _ = env.step(action)
            assert (number[after], reward, done) in [o[1:] for o in table[number[state]][action]]
            state = after


@pytest.mark.parametrize("name", ["FrozenLake", "FrozenLake8x8", "CliffWalking"])
def test_an_older_id_gives_todays_table(name):
    old, new = (worlds.from_gymnasium(f"{name}-v{version}") for version in (0, 1))
    assert (old.model.table(), old.layout) == (new.model.table(), new.layout)


def test_the_older_taxi_earns_the_optimum_that_gym_registered_for_it():
    models = [worlds.from_gymnasium(name).model for name in ("Taxi-v2", "Taxi-v3")]
    returns = [rl.start_value(model, rl.solve(model).values) for model in models]
    assert returns == pytest.approx([8.46, 7.93], abs=0.005)


def test_a_table_with_names_and_actions_that_depend_on_the_state():
    table = {
        "low": {"recharge": [(1, "high", 0, False)], "quit": [(1, "off", 3, True)]},
        "high": {"search": [(0.5, "high", 1, False), (0.5, "low", 1, False)]},
    }
    world = rl.from_table(table)
    assert (world.states, world.actions) == (("high", "low", "off"), ("recharge", "quit", "search"))
    assert world.model.allowed[:2].tolist() == [[False, False, True], [True, True, False]]
    assert world.model.start.tolist() == [0, 1, 0]
    assert world.model.absorbing.tolist() == [False, False, True]


def test_arrays_end_in_a_state_that_absorbs():
    moves = np.array([[[1, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, 0.9, 0.1]], [[0, 0, 1], [0, 0, 1]]])
    world = rl.from_arrays(moves.astype(np.float32), [-1, -1, 0])
    assert world.states is None
    assert rl.solve(world.model).values == pytest.approx([-11, -10, 0])


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ([(0.5, "a", 1, False)], r"P\['a'\]\['go'\] sum to 0.5"),
        ([(1, "b", 1, False)], "leads to 'b', which P lacks"),
        ((1, "a", 1, False), "must be a list of"),
        ([(1, "a", float("nan"), False)], "not finite"),
        ([(1, {"a"}, 1, True)], "a number, a string or a tuple"),
        ([], "every state"),
    ],
)
def test_a_bad_table_is_refused_in_its_own_words(outcomes, message):
    with pytest.raises(ValueError, match=message):
        rl.from_table({"a": {"go": outcomes}})

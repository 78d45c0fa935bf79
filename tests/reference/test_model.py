import pickle
from dataclasses import replace

import numpy as np
import pytest

from reference import Maze, Model, World

TABLE = [
    [[(0.25, 0, 4.0, False), (0.75, 1, -2.0, True)], [(1.0, 1, 0.0, False)]],
    [[(1.0, 1, 1.0, True)], []],
]
MODEL = Model.from_table(TABLE)


def test_a_table_is_padded_and_an_empty_list_forbids():
    assert (MODEL.n_states, MODEL.n_actions) == (2, 2)
    assert MODEL.probability.tolist() == [[[0.25, 0.75], [1, 0]], [[1, 0], [0, 0]]]
    assert MODEL.allowed.tolist() == [[True, True], [True, False]]
    assert MODEL.expected_reward.tolist() == [[-0.5, 0], [1, 0]]
    assert MODEL.ending.tolist() == [[0.75, 0], [1, 0]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"next_state": MODEL.next_state[0]}, "needs shape"),
        ({"next_state": MODEL.next_state + 0.5}, "integers"),
        ({"next_state": MODEL.next_state + 1}, "state 0, action 0, outcome 1: next_state"),
        ({"next_state": MODEL.next_state - 1}, "outcome 0: next_state"),
        ({"reward": MODEL.reward[:1]}, "reward has shape"),
        ({"reward": MODEL.reward + np.inf}, "not finite"),
        ({"probability": MODEL.probability * np.nan}, "not finite"),
        ({"probability": -MODEL.probability}, "negative"),
        ({"probability": MODEL.probability / 2}, "sum to 1"),
        ({"allowed": True}, "state 1, action 1: the probabilities"),
        ({"allowed": [[True, True], [False, False]]}, "state 1: no action"),
        ({"start": [0.5, 0.6]}, "start"),
        ({"start": [2, -1]}, "start"),
        ({"gamma": 1.1}, "gamma"),
        ({"gamma": np.nan}, "gamma"),
    ],
)
def test_inconsistent_arrays_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        replace(MODEL, **change)


def test_a_model_cannot_change_under_its_users():
    reward = MODEL.reward.copy()
    model = replace(MODEL, reward=reward)
    reward += 1
    assert model.reward[0, 0, 0] == 4
    with pytest.raises(ValueError, match="read-only"):
        model.reward[0] = 1


def test_a_world_survives_pickling():
    world = Maze(("S.G",)).world()
    copy = pickle.loads(pickle.dumps(world))
    assert (copy.layout, copy.cells) == (("S.G",), ((0, 0), (0, 1), (0, 2)))
    assert np.array_equal(copy.model.reward, world.model.reward)


@pytest.mark.parametrize(
    "rest", [(("a",),), (("a", "b"), ("SG",)), (("a", "b"), ("SG",), ((0, 0),))]
)
def test_a_world_must_fit_its_model(rest):
    with pytest.raises(ValueError, match=r"names|cells"):
        World(MODEL, *rest)

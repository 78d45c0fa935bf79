"""Updates worked by hand."""

import numpy as np
import pytest

from grader.diagnosis.tabular.replay import UNTAKEN, Arguments, Bounds, Rule, Steps, replay, taken

GIVEN = Arguments(episodes=1, alpha=0.25, gamma=0.8, epsilon=0.1, max_steps=5)
TABLE = np.array([[2.0, 0.0], [-5.0, 10.0]])


def after(rule, next_action=0, terminated=False, truncated=False):
    """The bounds of entry (0, 0) after a step from there to state 1, with a reward of 3."""
    step = (0, 0, 3.0, 1, next_action, terminated, truncated, 0, 0)
    steps = Steps(*(np.array([value]) for value in step))
    table = replay(rule, GIVEN, steps, Bounds(TABLE, TABLE)).table
    assert (np.array(table)[:, 1] == TABLE[1]).all()
    return pytest.approx((table.lower[0, 0], table.upper[0, 0]))


def test_q_learning_looks_at_the_best_action():
    assert after(Rule()) == (4.25, 4.25)  # 2 + (3 + 0.8 * 10 - 2) / 4


def test_sarsa_looks_at_the_action_taken():
    assert after(Rule(future=taken)) == (1.25, 1.25)  # 2 + (3 + 0.8 * -5 - 2) / 4


def test_a_terminated_step_has_no_future_but_a_truncated_one_has():
    assert after(Rule(), UNTAKEN, terminated=True) == (2.25, 2.25)
    assert after(Rule(), UNTAKEN, truncated=True) == (4.25, 4.25)


def test_sarsas_untaken_action_may_be_any():
    assert after(Rule(future=taken), UNTAKEN, truncated=True) == (1.25, 4.25)


def test_bounds_accept_float32_and_nothing_coarser():
    table = np.array([[1 / 3, -100 / 7]])
    bounds = Bounds(table, table)
    assert not bounds.refuses(table.astype(np.float32).astype(float)).any()
    assert bounds.refuses(table + np.array([0.01, 0])).tolist() == [[True, False]]
    assert bounds.refuses(np.array([[np.nan, -np.inf]])).all()

"""Each learner against updates worked by hand from Sutton and Barto's pseudocode (2nd edition)."""

import math
import random

import numpy as np
import pytest
from pytest import approx

import reference as rl
from reference import learners
from reference.learners import Step
from reference.learning import train

RATES = {"alpha": 0.2, "gamma": 0.9, "epsilon": 0.4}
# From state 0 to 1, back to 0, and to the end. Action 0 is always taken.
EPISODE = [
    Step(0, 0, 1.0, 1, 0, False, False, **RATES),
    Step(1, 0, 2.0, 0, 0, False, False, **RATES),
    Step(0, 0, 4.0, 2, 0, True, True, **RATES),
]


def table():
    return [[1.0, 3.0], [2.0, 6.0], [9.0, 9.0]]


def after(learner, steps=EPISODE):
    for step in steps:
        learner.update(step)
    return [row[0] for row in learner.values()[:2]]


@pytest.mark.parametrize(
    ("kind", "next_value"),
    [(learners.QLearning, 6), (learners.Sarsa, 2), (learners.ExpectedSarsa, 0.8 * 6 + 0.2 * 2)],
)
def test_one_step(kind, next_value):
    assert after(kind(table()), EPISODE[:1]) == approx([1 + 0.2 * (1 + 0.9 * next_value - 1), 2])


def test_nothing_follows_the_end():
    assert after(learners.QLearning(table()), EPISODE[2:]) == approx([1 + 0.2 * (4 - 1), 2])


def test_double_q_finds_the_action_in_one_table_and_values_it_in_the_other():
    learner = learners.DoubleQ(table(), choose=lambda options: options[0])
    learner.q[1][1] = [7.0, 5.0]
    learner.update(EPISODE[0])
    assert [one[0][0] for one in learner.q] == approx([1 + 0.2 * (1 + 0.9 * 5 - 1), 1])


@pytest.mark.parametrize(("kind", "later"), [(learners.NStepSarsa, 1), (learners.NStepQ, 3)])
def test_two_steps(kind, later):
    first = 1 + 0.2 * (1 + 0.9 * 2 + 0.81 * later - 1)
    expected = [first + 0.2 * (4 - first), 2 + 0.2 * (2 + 0.9 * 4 - 2)]
    assert after(kind(table(), {"n": 2})) == approx(expected)


@pytest.mark.parametrize(
    ("kind", "trace"), [("accumulating", 1.2025), ("replacing", 1), ("dutch", 1 + 0.8 * 0.2025)]
)
def test_traces(kind, trace):
    # With lambda 0.5 a trace shrinks by 0.45 a step. The TD errors are 1.8, 1.224 and 2.52984.
    learner = learners.SarsaLambda(table(), {"lam": 0.5})
    learner.kind = kind
    before_the_last = 1 + 0.2 * 1.8 + 0.2 * 1.224 * 0.45
    expected = [before_the_last + 0.2 * 2.52984 * trace, 2 + 0.2 * (1.224 + 2.52984 * 0.45)]
    assert after(learner) == approx(expected)


@pytest.mark.parametrize(("first_visit", "value"), [(True, 6.04), (False, (6.04 + 4) / 2)])
def test_monte_carlo_means(first_visit, value):
    learner = learners.MonteCarlo(table())
    learner.first_visit = first_visit
    assert after(learner, [step._replace(alpha=math.nan) for step in EPISODE]) == approx(
        [value, 5.6]
    )


def test_double_q_avoids_the_maximisation_bias():
    """Example 6.7: left leads to many actions that pay -0.1 on average, and right pays 0."""
    noisy = [(0.5, 2, 0.9, True), (0.5, 2, -1.1, True)]
    start = [[(1.0, 1, 0.0, False)], [(1.0, 2, 0.0, True)], *[[]] * 8]
    model = rl.Model.from_table([start, [noisy] * 10, [[(1.0, 2, 0.0, True)]] * 10])

    def prefers_left(kind):
        runs = (train(kind, model, random.Random(seed), episodes=25) for seed in range(100))
        return np.mean([run.q[0, 0] > run.q[0, 1] for run in runs])

    assert prefers_left(learners.QLearning) > 0.7 > 0.3 > prefers_left(learners.DoubleQ)

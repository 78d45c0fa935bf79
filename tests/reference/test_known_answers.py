"""Answers from outside the project. The larger tables are in known_answers.json.

"Published" figures are those of Russell and Norvig, "Artificial Intelligence" (Figure 17.3 of the
3rd and 4th editions), and of Sutton and Barto, "Reinforcement Learning" (2nd edition, Figure 4.1
and Examples 6.2, 6.5, 6.6 and 8.1). The others were computed with pymdptoolbox 4.0b3 and checked
against a SciPy linear program, on the same worlds and on the tables of Gymnasium 1.4.0.

Learning curves are held to the means of separately written learners, within four standard errors.
"""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import reference as rl
from reference import worlds

KNOWN = json.loads(Path(__file__).with_name("known_answers.json").read_text())
CLASSIC = rl.Maze(("...G", ".#.D", "S..."), rl.Slip(0.8, 0.1, 0.1))
every_planner = pytest.mark.parametrize("plan", [rl.solve, rl.policy_iteration, rl.value_iteration])


def assert_grid(world, values, grid, tolerance=1e-8):
    expected = {
        (row, column): value
        for row, line in enumerate(grid)
        for column, value in enumerate(line)
        if value is not None
    }
    found = dict(zip(world.cells, values, strict=True))
    assert {cell: found[cell] for cell in expected} == approx(expected, abs=tolerance)


def assert_actions(world, chosen, grid):
    letters = np.array([name[0].upper() for name in world.action_names])
    for (row, column), actions in zip(world.cells, chosen, strict=True):
        if grid[row][column] is not None:
            assert set(letters[actions]) == set(grid[row][column]), (row, column)


def start_return(model, policy, horizon=None):
    return rl.start_value(model, rl.evaluate(model, policy, horizon))


def runs(learn, model, count, **settings):
    return [learn(model, random.Random(seed), **settings) for seed in range(count)]


def assert_mean(samples, mean, deviation):
    assert np.mean(samples) == approx(mean, abs=4 * deviation / len(samples) ** 0.5)


@every_planner
@pytest.mark.parametrize(
    ("edition", "convention", "digits"), [("aima3", "exit", 5e-4), ("aima4", "enter", 5e-5)]
)
def test_four_by_three(plan, edition, convention, digits):
    world = CLASSIC.world(convention)
    solution = plan(world.model)
    assert_grid(world, solution.values, KNOWN[edition]["published"], digits)
    assert_grid(world, solution.values, KNOWN[edition]["computed"])
    assert_actions(world, solution.optimal_actions(), KNOWN[edition]["actions"])


def test_left_beats_up_beside_the_danger():
    q = rl.solve(CLASSIC.model("enter")).q[CLASSIC.state_of[2, 2]]
    assert (q[3], q[0]) == approx((0.651416, 0.632542), abs=1e-6)


@pytest.mark.parametrize("convention", ["arrive", "unlatched"])
def test_paying_on_arrival_keeps_the_values_of_ordinary_cells(convention):
    grid = [[None if v in (1, -1) else v for v in row] for row in KNOWN["aima3"]["computed"]]
    world = CLASSIC.world(convention)
    assert_grid(world, rl.solve(world.model).values, grid)


@every_planner
def test_four_by_three_without_slips(plan):
    world = rl.Maze(CLASSIC.rows, rewards=rl.Rewards(-1, 10, -10)).world("exit")
    assert_grid(world, plan(world.model).values, [[7, 8, 9, 10], [6, None, 8, -10], [5, 6, 7, 6]])


def test_gridworld_under_the_random_policy():
    world, known = worlds.gridworld(), KNOWN["gridworld"]
    policy = rl.uniform_policy(world.model)
    assert_grid(world, rl.evaluate(world.model, policy), known["random_policy"], 1e-9)
    for sweeps, grid in known["published_sweeps"].items():
        assert_grid(world, rl.evaluate(world.model, policy, int(sweeps)), grid, 0.0501)
    for sweeps, grid in known["computed_sweeps"].items():
        assert_grid(world, rl.evaluate(world.model, policy, int(sweeps)), grid)


@every_planner
@pytest.mark.parametrize(
    ("build", "grid"),
    [
        (worlds.gridworld, KNOWN["gridworld"]["optimal"]),
        (worlds.windy_grid, KNOWN["windy"]["values"]),
        (worlds.dyna_maze, KNOWN["dyna"]["values"]),
        (worlds.cliff, KNOWN["CliffWalking-v1"]["1"]["values"]),
        (worlds.random_walk, [[0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0]]),
    ],
)
def test_textbook_optima(plan, build, grid):
    world = build()
    assert_grid(world, plan(world.model).values, grid)


@pytest.mark.parametrize(
    ("alpha", "mean", "deviation"), [(0.05, 0.035, 0.016), (0.1, 0.055, 0.022), (0.15, 0.07, 0.026)]
)
def test_td_on_the_random_walk(alpha, mean, deviation):
    model, truth = worlds.random_walk().model, np.arange(1, 6) / 6
    policy, rng = rl.uniform_policy(model), random.Random(0)
    assert rl.evaluate(model, policy)[1:6] == approx(truth, abs=1e-12)
    estimates = [
        rl.td_evaluation(model, policy, rng, episodes=100, alpha=alpha, initial=0.5)[1:6]
        for _ in range(100)
    ]
    assert_mean(np.sqrt(np.mean((estimates - truth) ** 2, axis=1)), mean, deviation)


def test_exploring_on_the_cliff():
    world = worlds.cliff()
    model, best = world.model, rl.solve(world.model).optimal_actions()
    on_q_star = rl.epsilon_greedy(model, best / best.sum(axis=1, keepdims=True), 0.1)
    assert start_return(model, on_q_star) == approx(-50.800048, abs=1e-6)
    grid = KNOWN["cliff"]["best_epsilon_greedy_policy"]
    careful = np.array(["URDL".index(letter or "U") for row in grid for letter in row])
    careful = rl.epsilon_greedy(model, careful, 0.1)
    values = rl.evaluate(model, careful)
    assert rl.start_value(model, values) == approx(-20.707677, abs=1e-6)
    assert_actions(world, rl.greedy_policy(model, rl.q_from_values(model, values))[:, None], grid)


@pytest.mark.parametrize(
    ("learn", "alpha", "mean", "deviation"),
    [
        (rl.q_learning, 0.5, -50.318, 5.894),
        (rl.q_learning, 0.1, -48.866, 7.176),
        (rl.sarsa, 0.5, -27.53, 7.823),
        (rl.sarsa, 0.1, -22.288, 2.394),
    ],
)
def test_q_learning_takes_the_cliff_edge_and_sarsa_does_not(learn, alpha, mean, deviation):
    model = worlds.cliff().model
    results = runs(learn, model, 16, episodes=500, alpha=alpha)
    assert_mean([result.returns[400:].mean() for result in results], mean, deviation)
    on_edge = {start_return(model, result.policy) == approx(-13) for result in results}
    assert on_edge == {learn is rl.q_learning}


def test_windy_grid():
    model = worlds.windy_grid().model
    solution = rl.solve(model)
    best = solution.optimal_actions()
    on_q_star = rl.epsilon_greedy(model, best / best.sum(axis=1, keepdims=True), 0.1)
    assert rl.expected_length(model, solution.policy) == approx(15)
    assert rl.expected_length(model, on_q_star) == approx(17.05333, abs=1e-5)
    lengths = np.array([run.lengths for run in runs(rl.sarsa, model, 16, episodes=500, alpha=0.5)])
    assert_mean((lengths.cumsum(axis=1) <= 8000).sum(axis=1), 160.42, 10.349)
    assert_mean(lengths[:, 400:].mean(axis=1), 20.237, 1.654)


def test_dyna_maze_lengths():
    model = worlds.dyna_maze().model
    assert rl.expected_length(model, rl.solve(model).policy) == approx(14)
    assert rl.expected_length(model, rl.uniform_policy(model)) == approx(868.725, abs=1e-3)


@pytest.mark.parametrize(("planning_steps", "published"), [(0, 25), (5, 5), (50, 3)])
def test_planning_shortens_learning(planning_steps, published):
    model = worlds.dyna_maze().model
    results = runs(rl.dyna_q, model, 16, planning_steps=planning_steps, episodes=2 * published)
    near_optimal = np.mean([result.lengths for result in results], axis=0) <= 30
    assert near_optimal.argmax() + 1 == approx(published, rel=0.25)


@every_planner
@pytest.mark.parametrize("gamma", ["0.9", "0.95", "0.99", "1"])
@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1"])
def test_gymnasium_tables(plan, name, gamma):
    world, known = worlds.from_gymnasium(name, gamma=float(gamma)), KNOWN[name][gamma]
    solution = plan(world.model)
    assert_grid(world, solution.values, known["values"])
    assert start_return(world.model, solution.policy) == approx(known["start_value"], abs=1e-8)
    if gamma != "1":
        assert_actions(world, solution.optimal_actions(), known["optimal_actions"])


def test_frozen_lake_within_a_step_limit():
    model = worlds.from_gymnasium("FrozenLake-v1").model
    best = [np.zeros(model.n_states)]
    for _ in range(200):
        best.append(rl.q_from_values(model, best[-1]).max(axis=1))
    assert (best[100][0], best[200][0]) == approx((0.74419, 0.816734), abs=1e-6)
    # Gymnasium's registry gives 0.74 as the optimum.
    policy = rl.solve(replace(model, gamma=0.99)).policy
    assert start_return(model, policy, 100) == approx(0.74, abs=0.005)

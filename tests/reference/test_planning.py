import itertools
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import reference as rl
from reference import Maze, Model, Rewards, Slip, evaluation, graph, matrices

PLANNERS = [rl.solve, rl.policy_iteration, rl.value_iteration]
every_planner = pytest.mark.parametrize("plan", PLANNERS)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
SLIP = Slip(0.8, 0.1, 0.1)


def go(next_state, reward=0.0):
    return [(1.0, next_state, reward, False)]


def end(reward):
    return [(1.0, 0, reward, True)]


@st.composite
def models(draw, rewards=(0, 0, 0, -1, -2), gammas=(1.0,)):
    """Tiny models full of loops. Chances are halves, so the oracle's arithmetic is near exact."""
    n_states = draw(st.integers(1, 4))
    states = st.integers(0, n_states - 1)
    going = st.tuples(states, st.sampled_from(rewards), st.just(False))
    ending = st.tuples(states, st.integers(-3, 3), st.just(True))
    # The mapped copies make going on twice as likely as ending, and forbidden actions rarer.
    outcomes = st.lists(st.one_of(going, going.map(tuple), ending), min_size=1, max_size=2)
    action = outcomes.map(lambda some: [(1 / len(some), *outcome) for outcome in some])
    row = st.tuples(action, action | st.just([]) | action.map(list))
    table = draw(st.lists(row, min_size=n_states, max_size=n_states))
    return Model.from_table(table, gamma=draw(st.sampled_from(gammas)))


def all_policies(model):
    return map(np.array, itertools.product(*map(np.flatnonzero, model.allowed)))


def long_run(model, policy):
    """The return of 12,000 steps, and its trend over 1,200 more (a multiple of every period)."""
    step = np.eye(model.n_states + 1)
    step[:-1] = 0
    for state, action in enumerate(policy):
        for outcome, chance in enumerate(model.probability[state, action]):
            index = state, action, outcome
            step[state, -1] += chance * model.reward[index]
            if not model.terminated[index]:
                step[state, model.next_state[index]] += chance * model.gamma
    early, late = (np.linalg.matrix_power(step, n)[:-1, -1] for n in (12_000, 13_200))
    return np.select([late - early > 1e-3, late - early < -1e-3], [np.inf, -np.inf], early)


@seeded
@given(models(gammas=(1.0, 1.0, 0.9, 0.0)))
def test_planners_attain_the_best_of_all_policies(model):
    best = np.max([long_run(model, policy) for policy in all_policies(model)], axis=0)
    for plan in PLANNERS:
        solution = plan(model)
        assert solution.values == approx(best, abs=1e-8)
        assert long_run(model, solution.policy) == approx(best, abs=1e-8)
        assert solution.q.max(axis=1) == approx(best, abs=1e-8)
        assert solution.optimal_actions()[np.arange(model.n_states), solution.policy].all()
        assert not (solution.optimal_actions() & ~model.allowed).any()


# With these sizes, no loop of up to four states has gains and losses that cancel.
@seeded
@given(models(rewards=(0, 0, -1, 2**0.5)))
def test_gaining_loops_are_found_wherever_they_are(model):
    truth = [long_run(model, policy) for policy in all_policies(model)]
    for policy, expected in zip(all_policies(model), truth, strict=True):
        values = rl.evaluate(model, policy)
        defined = ~np.isnan(values)
        assert values[defined] == approx(expected[defined], abs=1e-8)
        assert defined.all() or {np.inf, -np.inf} <= set(expected)
    for plan in PLANNERS:
        if np.max(truth) == np.inf:
            with pytest.raises(rl.DivergenceError):
                plan(model)
        else:
            assert plan(model).values == approx(np.max(truth, axis=0), abs=1e-8)


@seeded
@given(models(rewards=(0, -1, 2), gammas=(1.0, 0.9)), st.integers(0, 40))
def test_a_horizon_is_so_many_sweeps_and_agrees_with_occupancy(model, horizon):
    policy, values = rl.uniform_policy(model), np.zeros(model.n_states)
    for _ in range(horizon):
        values = np.average(np.nan_to_num(rl.q_from_values(model, values), neginf=0), 1, policy)
    assert rl.evaluate(model, policy, horizon) == approx(values, abs=1e-9)
    reward = (policy * model.expected_reward).sum(axis=1)
    assert rl.occupancy(model, policy, horizon) @ reward == approx(values[0], abs=1e-9)


@every_planner
def test_a_tie_that_would_loop_is_not_chosen(plan):
    solution = plan(Model.from_table([[go(0), end(1)]]))
    assert solution.optimal_actions().tolist() == [[True, True]]
    assert solution.policy.tolist() == [1]


@every_planner
def test_a_reward_that_must_be_paid_back_is_not_counted(plan):
    # Sweeps from zero see the +1 first, and the free loop then keeps it for ever.
    model = Model.from_table([[go(0), go(1, 1)], [end(-2), end(-2)]])
    assert plan(model).values == approx([0, -2])


@every_planner
@pytest.mark.parametrize(("step", "sealed"), [(-0.04, -np.inf), (0, 0)])
def test_a_sealed_cell(plan, step, sealed):
    maze = Maze(("SG#.",), rewards=Rewards(step))
    assert plan(maze.model("exit")).values == approx([1 + step, 1, sealed])


@every_planner
@pytest.mark.parametrize("rows", [("S.G",), ("SG#.",)])
def test_a_paying_cell_diverges_unless_discounted(plan, rows):
    maze = Maze(rows, cell_rewards=((0, rows[0].index("."), 0.5),))
    with pytest.raises(rl.DivergenceError, match="gamma below 1"):
        plan(maze.model())
    assert plan(replace(maze, gamma=0.9).model()).values.max() == approx(5)


@pytest.mark.parametrize(("back", "value"), [(-2, -np.inf), (-0.5, np.inf), (-1, np.nan)])
def test_a_loop_of_gains_and_losses(back, value):
    model = Model.from_table([[go(1)], [go(2, 1)], [go(1, back)], [end(4)]])
    assert rl.evaluate(model, np.zeros(4, int)) == approx([value] * 3 + [4], nan_ok=True)


def test_a_fair_bet_for_ever_is_worth_nothing():
    model = Model.from_table([[[(0.1, 0, 7.0, False), (0.7, 0, -1.0, False), (0.2, 0, 0, False)]]])
    assert rl.solve(model).values == [0]


@pytest.mark.parametrize("length", [30, 60, 500])
def test_a_policy_that_all_but_never_finishes_is_very_bad(length):
    model = Maze(("S" + "." * (length - 2) + "G",), Slip(forward=0.9, backward=0.1)).model()
    assert -np.inf < rl.evaluate(model, np.full(length, 3))[0] < -1e10


def test_a_very_slow_policy_is_still_evaluated_exactly():
    # Walking away from the goal takes about 1e11 steps to reach it.
    maze = Maze(("S" + "." * 11 + "G",), Slip(forward=0.9, backward=0.1), Rewards(step=0))
    assert rl.evaluate(maze.model(), np.full(13, 3))[0] == approx(1, abs=1e-12)


def test_length_and_reach():
    maze = Maze(("S.G.#.",), gamma=0.5)
    model, right = maze.model(), np.ones(5, int)
    assert rl.expected_length(model, right) == approx(2)
    assert rl.expected_length(maze.model("exit"), right) == approx(3)
    assert rl.expected_length(model, np.zeros(5, int)) == np.inf
    assert rl.occupancy(model, right, 9) == approx([1, 0.5, 0, 0, 0])
    assert rl.reachable(model).tolist() == [True, True, False, False, False]
    assert rl.reachable(maze.model("exit")).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize(
    "policy",
    [
        [0],
        [0, 2],
        [0, -1],
        [0, 1],
        [0.0, 0.0],
        [[1, 0], [0.5, 0]],
        [[2, -1], [1, 0]],
        [[np.nan] * 2] * 2,
    ],
)
def test_a_policy_that_does_not_fit_is_refused(policy):
    with pytest.raises(ValueError, match=r"a policy is|no choice among"):
        rl.evaluate(Model.from_table([[go(1), go(0)], [end(1), []]]), policy)


@pytest.mark.parametrize("gamma", [1.0, 0.9])
@pytest.mark.parametrize("step", [-0.04, 0])
def test_sparse_and_dense_arithmetic_agree(monkeypatch, gamma, step):
    model = Maze(("S..#.", ".#D##", "....G"), SLIP, Rewards(step), gamma=gamma).model()
    left = np.full(model.n_states, 3)

    def answers():
        return np.concatenate(
            [
                rl.solve(model).values,
                rl.evaluate(model, left),
                rl.evaluate(model, left, 33),
                rl.occupancy(model, left, 33),
                rl.reachable(model),
            ]
        )

    dense = answers()
    monkeypatch.setattr(matrices, "DENSE_LIMIT", 0)
    monkeypatch.setattr(graph, "DENSE_LIMIT", 0)
    assert answers() == approx(dense, abs=1e-10)


@pytest.mark.parametrize("slip", [Slip(), SLIP])
@pytest.mark.parametrize("side", [5, 30])
def test_leaving_out_states_that_are_never_met_changes_no_digit(side, slip):
    model = rl.generate_maze(side, side, random.Random(1), slip=slip).model()
    aimless = np.random.RandomState(0).randint(4, size=model.n_states)
    for policy in (rl.solve(model).policy, aimless, rl.uniform_policy(model)):
        whole = rl.start_value(model, rl.evaluate(model, policy, 150))
        assert evaluation.start_return(model, policy, 150) == whole


@pytest.mark.parametrize("step", [-0.04, 0])
def test_a_large_maze_satisfies_the_bellman_equation(step):
    maze = rl.generate_maze(60, 60, random.Random(1), dangers=30, slip=SLIP, rewards=Rewards(step))
    solution = rl.solve(maze.model())
    assert np.abs(solution.q.max(axis=1) - solution.values).max() < 1e-10
    assert np.abs(rl.evaluate(maze.model(), solution.policy, 20_000) - solution.values).max() < 1e-8


@pytest.mark.parametrize("slip", [SLIP, Slip(0.98, 0.01, 0.01), Slip(0.4, backward=0.6)])
def test_free_steps_do_not_let_rounding_stop_the_improvement(slip):
    for seed in range(60):
        maze = rl.generate_maze(
            11, 11, random.Random(seed), dangers=11, slip=slip, rewards=Rewards(0)
        )
        model = maze.model()
        assert rl.policy_iteration(model).values == approx(rl.solve(model).values, abs=1e-8)


def test_small_models_load_no_heavy_library():
    code = (
        "import sys, reference as rl, reference.worlds\n"
        "rl.solve(rl.Maze(('S.G',)).model())\n"
        "print({'scipy', 'PIL', 'gymnasium'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

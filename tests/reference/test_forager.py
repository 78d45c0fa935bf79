import random
from collections import Counter

import numpy as np
import pytest

import reference as rl
from reference.forager import MOVES, Meadow, forage, remembered

MEADOW = Meadow()


def outcomes(state, move):
    model, action = MEADOW.model, MOVES.index(move)
    possible = model.probability[state, action] > 0
    return model.next_state[state, action][possible], set(model.reward[state, action][possible])


def test_the_lecture_example():
    assert remembered([2, 2, -0.5, -0.5]) == 2.8125


def test_625_positions_compress_to_5_states():
    assert Counter(MEADOW.distances.tolist()) == {0: 25, 1: 144, 2: 192, 3: 168, 4: 96}


def test_the_grass_gives_two_bites_and_regrows_anywhere_else():
    (bitten,), first = outcomes(MEADOW.positions.index(((0, 0), (1, 1))), (1, 1))
    regrown, second = outcomes(bitten, (0, 0))
    assert first == second == {2}
    others = [(rabbit, grass) for rabbit, grass in MEADOW.positions if rabbit == (1, 1) != grass]
    assert sorted(MEADOW.positions[state] for state in regrown) == others


def test_a_move_off_the_grid_stays_and_costs_a_step():
    state = MEADOW.positions.index(((0, 2), (4, 4)))
    reached, changes = outcomes(state, (-1, 1))
    assert (reached.tolist(), changes) == ([state], {-0.3})


def test_a_rabbit_that_never_moves_starves_on_step_17():
    life = MEADOW.life(np.full(1250, MOVES.index((0, 0))))
    assert life.alive[16:18] == pytest.approx([1, 0])
    assert life.energy[16:18] == pytest.approx([0.2, 0])


def test_the_optimum_equals_backward_induction_over_a_life():
    values = np.zeros(1250)
    for _ in range(MEADOW.lifetime):
        values = rl.q_from_values(MEADOW.model, values).max(axis=1)
    best = MEADOW.energy + rl.start_value(MEADOW.model, values)
    assert MEADOW.life(MEADOW.optimal_policy()).energy[-1] == pytest.approx(best)


def test_a_life_without_memory_agrees_with_a_simulation_of_the_rules():
    rng, cells, energies = random.Random(0), [divmod(cell, 3) for cell in range(9)], []
    for _ in range(3000):
        (rabbit, grass), tenths, left = rng.sample(cells, 2), 20, 2
        for _ in range(20):
            down, right = rng.choice(MOVES)
            rabbit = cell if (cell := (rabbit[0] + down, rabbit[1] + right)) in cells else rabbit
            tenths, left = (tenths + 20, left - 1) if rabbit == grass else (tenths - 3, left)
            if not left:
                grass, left = rng.choice([cell for cell in cells if cell != grass]), 2
            if tenths <= 0:
                break
        energies.append(max(tenths, 0) / 10)
    meadow = Meadow(size=3, energy=2, lifetime=20)
    life = meadow.life(rl.uniform_policy(meadow.model))
    assert life.energy[-1] == pytest.approx(np.mean(energies), abs=4 * np.std(energies) / 3000**0.5)
    assert life.alive[-1] == pytest.approx(np.mean(np.array(energies) > 0), abs=0.035)


@pytest.mark.parametrize("seed", range(3))
def test_the_rabbit_learns_that_nearer_is_better(seed):
    values = forage(MEADOW, random.Random(seed), lives=20)
    assert (np.diff(values) < 0).all()
    assert values[4] == pytest.approx(remembered([-0.3] * 4))

"""A student's local maze behaves as the model that grading steps."""

import itertools
import random
import sys
from collections import Counter
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "grader/inside/student-packages"))

import kuimaze
import kuimaze2

from reference.maze import Maze, Slip

TEXT = "D..G\n.#..\nS.#D"
# Four different chances, so that any mix-up of directions shows.
SLIP = {"forward": 0.5, "left": 0.3, "right": 0.15, "backward": 0.05}
MAZE = Maze.from_text(TEXT, slip=Slip(**SLIP))
PAIRS = list(itertools.product(MAZE.cells, range(4)))
RGB = {".": (255,) * 3, "#": (0, 0, 0), "S": (0, 0, 255), "G": (255, 0, 0), "D": (0, 255, 0)}
PIXELS = [[RGB[symbol] for symbol in row] for row in MAZE.rows]
SAMPLES = 500
# At least 4.4 standard deviations of a share of 500; swapping left and right moves one by 0.15.
SAMPLING_ERROR = 0.1


def outcomes(model, cell, action):
    """The chance of each (next cell, reward, terminated)."""
    pair = MAZE.state_of[cell], action
    columns = (model.next_state, model.reward, model.terminated, model.probability)
    chances = Counter()
    for state, reward, done, chance in zip(*(column[pair] for column in columns), strict=True):
        chances[MAZE.cells[state], reward, done] += chance
    return chances


def shares(step):
    random.seed(0)
    counts = Counter(step() for _ in range(SAMPLES))
    return {outcome: count / SAMPLES for outcome, count in counts.items()}


def test_mdp_problem_lists_the_exit_model():
    problem = kuimaze2.MDPProblem(kuimaze2.Map.from_string(TEXT), SLIP)
    model = MAZE.model("exit")
    for cell, action in PAIRS:
        state, chances = kuimaze2.State(*cell), Counter()
        for after, chance in problem.get_next_states_and_probs(state, action):
            chances[tuple(after or state), problem.get_reward(state), after is None] += chance
        assert chances == pytest.approx(outcomes(model, cell, action))


def test_mdp_maze_lists_the_unlatched_model():
    problem = kuimaze.MDPMaze(PIXELS, probs=list(SLIP.values()))
    model = MAZE.model("unlatched")
    for (row, column), action in PAIRS:
        listed = problem.get_next_states_and_probs((column, row), kuimaze.ACTION(action))
        expected = outcomes(model, (row, column), action)
        assert {(s.y, s.x): chance for s, chance in listed} == pytest.approx(
            {cell: chance for (cell, _, _), chance in expected.items()}
        )


@pytest.mark.parametrize("cell", MAZE.cells, ids=str)
def test_rl_problem_samples_the_exit_model(cell):
    env = kuimaze2.RLProblem(kuimaze2.Map.from_string(TEXT), SLIP)
    for action in kuimaze2.Action:

        def step(action=action):
            env.reset(kuimaze2.State(*cell))
            after, reward, done = env.step(action)
            return tuple(after or cell), reward, done

        expected = outcomes(MAZE.model("exit"), cell, action)
        assert shares(step) == pytest.approx(expected, abs=SAMPLING_ERROR)


@pytest.mark.parametrize("cell", MAZE.cells, ids=str)
def test_hard_maze_samples_the_unlatched_model(cell):
    env = kuimaze.HardMaze(PIXELS, probs=list(SLIP.values()))
    (state,) = (state for state in env.get_all_states() if (state.y, state.x) == cell)
    for action in range(4):

        def step(action=action):
            env._curr_state = state
            (x, y, _), reward, done, _ = env.step(action)
            return (y, x), reward, done

        expected = outcomes(MAZE.model("unlatched"), cell, action)
        assert shares(step) == pytest.approx(expected, abs=SAMPLING_ERROR)

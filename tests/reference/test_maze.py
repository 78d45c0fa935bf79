import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from reference import Maze, MazeError, Rewards, Slip

ROWS = ("...G", ".#.D", "S...")
UP, RIGHT, DOWN, LEFT = range(4)


@pytest.mark.parametrize(
    "text",
    [
        "...G\n.#.D\nS...",
        "\ufeff...G\r\n.#.D\r\nS...\r\n",
        "\n    ...g\n\n\t.#.d  \n    s...\n\n",
        ". . . G\r. # . D\rS\xa0.\t. .",
    ],
)
def test_text_as_people_type_it(text):
    assert Maze.from_text(text) == Maze(ROWS)
    assert hash(Maze.from_text(text)) == hash(Maze(ROWS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("S.G\n.x.", "row 2, column 2: 'x'"),
        ("ß.G", "row 1, column 1: 'ß'"),
        ("S.G\n..", "row 2, column 3: this row has 2 cells, but row 1 has 3"),
        ("S.G\n....", "row 2, column 4"),
        ("..G", "no start"),
        ("S.D", "no goal"),
        ("S.G\n..S", "row 2, column 3: a second start"),
        pytest.param("SG" + "." * 499, "limit is 500x500", id="wide"),
        pytest.param("S\nG" + "\n." * 499, "limit is 500x500", id="tall"),
        pytest.param("." * 3_000_000, "too long", id="huge"),
    ],
)
def test_bad_text_names_its_fault(text, message):
    with pytest.raises(MazeError, match=message):
        Maze.from_text(text)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Slip(0.8, 0.1), "sum to 1"),
        (lambda: Slip(1.5, -0.5), "at least 0"),
        (lambda: Slip(1, np.nan), "sum to 1"),
        (lambda: Rewards(goal=np.inf), "finite"),
        (lambda: Maze("SG"), "from_text"),
        (lambda: Maze(ROWS, gamma=2), "gamma"),
        (lambda: Maze(ROWS, horizon=0), "horizon"),
        (lambda: Maze(ROWS, cell_rewards=((1, 1, 2),)), "wall"),
        (lambda: Maze(ROWS, cell_rewards=((-1, 0, 2),)), "outside"),
        (lambda: Maze(ROWS, cell_rewards=((0, 0, 2), (0, 0, 3))), "twice"),
        (lambda: Maze(ROWS, cell_rewards=((0, 0, np.nan),)), "finite"),
        (lambda: Maze(ROWS).model("leave"), "convention"),
    ],
)
def test_bad_settings_are_refused(build, message):
    with pytest.raises(MazeError, match=message):
        build()


def test_geography():
    maze = Maze(ROWS, cell_rewards=((0, 3, 7.0), (2, 1, -2.0)))
    assert (maze.height, maze.width, str(maze)) == (3, 4, "...G\n.#.D\nS...")
    assert (maze.start, maze.goals, maze.dangers) == ((2, 0), ((0, 3),), ((1, 3),))
    assert (maze.cells[5], maze.state_of[1, 2], len(maze.cells)) == ((1, 2), 5, 11)
    assert [maze.reward_at(c) for c in ((0, 3), (2, 1), (1, 3), (2, 0))] == [7, -2, -1, -0.04]


@pytest.mark.parametrize(
    ("convention", "ordinary", "into_goal", "bump_in_goal", "out_of_goal"),
    [
        ("exit", (1, -1, False), (2, -2, False), (2, 10, True), (2, 10, True)),
        ("arrive", (1, -1, False), (2, 8, True), (2, 0, True), (2, 0, True)),
        ("enter", (1, -2, False), (2, 10, True), (2, 0, True), (2, 0, True)),
        ("unlatched", (1, -1, False), (2, 8, True), (2, 20, True), (1, 10, False)),
    ],
)
def test_conventions(convention, ordinary, into_goal, bump_in_goal, out_of_goal):
    model = Maze(("S.G",), rewards=Rewards(-1, 10), cell_rewards=((0, 1, -2),)).model(convention)
    steps = [(0, RIGHT, 0), (1, RIGHT, 0), (2, UP, 0), (2, LEFT, 0)]
    outcomes = [(model.next_state[s], model.reward[s], model.terminated[s]) for s in steps]
    assert outcomes == [ordinary, into_goal, bump_in_goal, out_of_goal]


def test_slips_are_relative_to_the_intended_move():
    maze = Maze(("...", ".S.", "..G"), Slip(forward=0.4, left=0.3, right=0.2, backward=0.1))
    model = maze.model()
    chances = np.bincount(model.next_state[4, RIGHT], model.probability[4, RIGHT], 9)
    assert chances == approx([0, 0.3, 0, 0.1, 0, 0.4, 0, 0.2, 0])


def test_rounded_slips_compile_to_a_true_distribution():
    model = Maze(ROWS, Slip(0.3333333, 0.3333333, 0.3333333)).model()
    assert model.probability[0, 0] == approx([1 / 3] * 3, abs=1e-15)


@settings(derandomize=True, database=None, deadline=None)
@given(st.data(), st.integers(1, 4), st.integers(2, 4))
def test_a_move_goes_one_cell_or_is_blocked(data, height, width):
    rest = data.draw(st.text(".#GD", min_size=height * width - 2, max_size=height * width - 2))
    symbols = "".join(data.draw(st.permutations("SG" + rest)))
    maze = Maze(tuple(symbols[row * width :][:width] for row in range(height)))
    model = maze.model("unlatched")
    assert Maze.from_text(str(maze)) == maze
    assert maze.cells[model.start.argmax()] == divmod(symbols.index("S"), width)
    for state, (row, column) in enumerate(maze.cells):
        around = (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)
        assert model.next_state[state, :, 0].tolist() == [
            maze.state_of.get(c, state) for c in around
        ]

"""What a submission can observe of `kuimaze2`."""

import copy
import dataclasses
import pickle
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[2] / "grader/inside/student-packages"))

from kuimaze2 import Action, Map, MDPProblem, RLProblem, State, keyboard
from kuimaze2.exceptions import KUIMazeError, NeedsResetError, ResetImpossibleError
from kuimaze2.map import Border, Cell, MazeVec, Role
from kuimaze2.map_image import image_from_map, map_from_image
from kuimaze2.mdp import Rewards

CLASSIC = "...G\n.#.D\nS..."
SLIP = {"forward": 0.7, "left": 0.2, "right": 0.1, "backward": 0.0}


def test_a_state_hashes_as_a_pair_but_equals_only_a_state():
    state = State(1, 2)
    assert hash(state) == hash((1, 2))
    assert {state: "found"}[State(np.int64(1), c=2)] == "found"
    assert all(state != other != state for other in [(1, 2), MazeVec(1, 2), State(2, 1), None])
    with pytest.raises(TypeError):
        sorted([state, State()])


def test_a_state_is_an_immutable_vector():
    state = State(3, 4)
    assert state.norm == 5
    assert state + MazeVec(1, 1) == State(4, 5)
    assert MazeVec(1, 1) - state == MazeVec(-2, -3)
    assert hash(dataclasses.replace(state, r=0)) == hash((0, 4))
    with pytest.raises(dataclasses.FrozenInstanceError):
        state.r = 0


def test_a_state_is_a_truthy_sequence_of_two():
    assert State() and len(State()) == 2
    assert (*State(1, 2), State(1, 2)[0], State(1, 2)[1]) == (1, 2, 1, 2)
    assert np.arange(9).reshape(3, 3)[State(1, 2)].tolist() == [[3, 4, 5], [6, 7, 8]]
    for index in (-1, 2, slice(0, 2)):
        with pytest.raises(IndexError):
            State()[index]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copied_state_finds_the_same_entry(clone):
    assert {State(1, 2): "found"}[clone(State(1, 2))] == "found"


def test_states_and_actions_print_as_in_the_course():
    assert f"{State(1, 2)!r} {State(1, 2)}" == "State(r=1, c=2) S(1,2)"
    assert "".join(f"{action}" for action in Action) == "\u2b9d\u2b9e\u2b9f\u2b9c"
    assert f"{Action.DOWN:3}" == "  2"
    with pytest.raises(TypeError):
        f"{State():9}"


def test_actions_are_numbers_clockwise_from_up():
    assert {0: "up", 3: "left"}[Action.LEFT] == "left"
    assert [Action.UP, Action.RIGHT, Action.DOWN, Action.LEFT] == [0, 1, 2, 3]
    assert [tuple(action.to_vec()) for action in Action] == [(-1, 0), (0, 1), (1, 0), (0, -1)]


def test_a_map_describes_its_layout():
    maze = Map.from_string(CLASSIC)
    assert (maze.width, maze.height, len(maze), maze.number_of_accessible_states) == (4, 3, 12, 11)
    assert (maze.start, maze.goals, maze.dangers) == (State(2, 0), {State(0, 3)}, {State(1, 3)})
    assert list(maze.all_states()) == [cell.position for cell in maze] == list(maze.cell_at)
    assert maze[1, 1].role is maze[State(-1, 0)].role is Role.WALL
    assert [maze[1, c].is_free() for c in range(4)] == [True, False, True, True]
    assert [maze[r, 3].is_terminal() for r in range(3)] == [True, True, False]
    assert (len(Map()), Map().start) == (0, None)


def test_a_map_knows_its_moves():
    maze = Map.from_string(CLASSIC)
    between = State(1, 0)
    assert [maze.transition_possible(between, a) for a in Action] == [True, False, True, False]
    assert maze.get_transition_result(between, Action.RIGHT) == between
    assert maze.accessible_neighbor_states(between) == [State(0, 0), State(2, 0)]
    assert maze.neighbor_cell(maze[between], Action.RIGHT).role is Role.WALL


def test_a_border_closes_one_side_of_a_cell():
    assert [Border.corresponding_to(action) for action in Action] == [1, 2, 4, 8]
    assert [Border(9).prevents_action(action) for action in Action] == [True, False, False, True]
    maze = Map([Cell(State(0, 0), Role.START, Border.RIGHT), Cell(State(0, 1), Role.GOAL)])
    assert not maze.transition_possible(State(0, 0), Action.RIGHT)


def test_text_is_stripped_and_filled_with_walls(tmp_path):
    (tmp_path / "map.txt").write_bytes(b"\xef\xbb\xbf\r\n  S.G  \r\n\r\n D\r\n")
    assert str(Map.from_file(tmp_path / "map.txt")) == "S.G\nD##"
    with pytest.raises(ValueError, match="'x'"):
        Map.from_string("Sx")


def test_a_second_start_is_refused_only_when_the_start_is_read():
    maze = Map.from_string("SSG")
    with pytest.raises(ValueError, match="one start"):
        _ = maze.start


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_map_survives_a_trip_through_an_image(tmp_path, mode):
    path = tmp_path / "map.png"
    image_from_map(Map.from_string(CLASSIC), path)
    with Image.open(path) as image:
        assert (image.getpixel((3, 0)), image.getpixel((3, 1))) == ((0, 255, 0), (255, 0, 0))
        image.convert(mode).save(path)
    assert str(map_from_image(path)) == CLASSIC


def test_an_unknown_colour_is_free_and_reported(tmp_path, capsys):
    Image.new("RGB", (2, 1), (9, 9, 9)).save(tmp_path / "map.png")
    assert str(map_from_image(tmp_path / "map.png")) == ".."
    assert "(9, 9, 9)" in capsys.readouterr().out
    assert str(map_from_image(tmp_path / "map.png", {(9, 9, 9): Role.GOAL})) == "GG"


@pytest.mark.parametrize(
    ("probs", "error"),
    [
        ({"forward": 1.0}, TypeError),
        (SLIP | {"backward": 1e-5}, AssertionError),
        (SLIP | {"forward": 0.8, "backward": -0.1}, AssertionError),
    ],
)
def test_bad_slip_is_refused(probs, error):
    with pytest.raises(error):
        RLProblem(Map.from_string(CLASSIC), probs)


@pytest.mark.parametrize(("action", "end", "pay"), [(Action.LEFT, 0, -3), (1, 2, 2)])
def test_an_episode_ends_one_step_after_a_terminal(action, end, pay):
    env = RLProblem(Map.from_string("DSG"), rewards=Rewards(goal=2, danger=-3, normal=-0.5))
    with pytest.raises(NeedsResetError):
        env.step(action)
    assert env.reset() == State(0, 1)
    assert env.step(Action.UP) == (State(0, 1), -0.5, False)
    assert env.step(action) == (State(0, end), -0.5, False)
    assert env.step(action) == (None, pay, True)
    with pytest.raises(NeedsResetError):
        env.step(action)


def test_errors_derive_from_base_exception_alone():
    assert NeedsResetError.__mro__[1:3] == (KUIMazeError, BaseException)
    assert issubclass(ResetImpossibleError, KUIMazeError)


@pytest.mark.parametrize(("probs", "draws"), [(None, 0), ({}, 0), (SLIP, 1)])
def test_a_step_takes_one_global_random_number_only_with_slip(probs, draws):
    env = RLProblem(Map.from_string("SG"), probs)
    env.reset(State(0, 1))
    random.seed(1)
    stream = [random.random(), random.random()]
    random.seed(1)
    env.step(np.int64(7))
    assert random.random() == stream[draws]


def test_reset_prefers_a_state_then_a_random_start_then_the_maps():
    env = RLProblem(Map.from_string("S#G"))
    random.seed(0)
    assert env.reset(State(0, 2), random_start=True) == env.reset((0, 2)) == State(0, 2)
    assert {env.reset(random_start=True) for _ in range(50)} == {State(0, 0), State(0, 2)}
    with pytest.raises(TypeError, match="random_start=True"):
        env.reset(True)
    with pytest.raises(ResetImpossibleError):
        RLProblem(Map.from_string("..")).reset()


def test_an_agent_placed_in_a_wall_never_moves():
    env = RLProblem(Map.from_string("S#G"))
    env.reset(State(0, 1))
    assert {env.step(action) for action in Action} == {(State(0, 1), -0.04, False)}


def test_lists_are_new_and_states_go_row_by_row():
    env = RLProblem(Map.from_string("SG#\n##."))
    env.get_states().clear()
    env.get_action_space().clear()
    assert env.get_states() == [State(0, 0), State(0, 1), State(1, 2)]
    assert env.get_action_space() == list(Action)


def test_sampled_actions_are_uniform_or_follow_the_weights():
    env = RLProblem(Map.from_string("SG"))
    random.seed(0)
    uniform = Counter(env.sample_action() for _ in range(4000))
    weighted = Counter(env.sample_action({Action.UP: 0.9, Action.LEFT: 0.1}) for _ in range(4000))
    assert uniform == pytest.approx(dict.fromkeys(Action, 1000), abs=120)
    assert weighted == pytest.approx({Action.UP: 3600, Action.LEFT: 400}, abs=120)
    with pytest.raises(AssertionError):
        env.sample_action({Action.UP: 0.5})


def test_the_public_surface_is_no_wider_than_the_courses():
    public = {name for name in dir(RLProblem(Map.from_string("SG"))) if name[0] != "_"}
    assert public == {"get_states", "get_action_space", "sample_action", "reset", "step", "render"}


def test_a_subclass_needs_no_map():
    class Remote(RLProblem):
        def __init__(self):
            pass

        def get_states(self):
            return [State(5, 5)]

    env = Remote()
    assert env.sample_action() in env.get_action_space()
    assert env.render(wait=True) is None
    assert (env._choose_start(None, False), env._choose_start(None, True)) == (None, State(5, 5))


def test_graphics_and_key_waits_return_at_once():
    problem = MDPProblem(Map.from_string("SG"), None, None, True)
    assert problem.render(square_texts={}, use_keyboard=True, wait=True) is None
    assert (keyboard.SKIP, keyboard.STEPS_TO_SKIP) == (False, 0)
    assert (keyboard.wait(), keyboard.getch()) == (None, "n")


def test_an_mdp_describes_states_actions_and_rewards():
    problem = MDPProblem(Map.from_string("S#GD"))
    cells = [State(0, c) for c in range(4)]
    assert problem.get_states() == [cells[0], *cells[2:]]
    assert problem.get_non_terminal_states() == cells[:1]
    assert problem.get_actions(state=cells[2]) == list(Action)
    assert [problem.get_reward(state=s) for s in [*cells, None]] == [-0.04, -0.04, 1, -1, -0.04]
    assert [problem.is_terminal(s) for s in [*cells, None]] == [False, False, True, True, False]


def test_successors_go_forward_right_backward_left_unmerged():
    successors = MDPProblem(Map.from_string(CLASSIC), SLIP).get_next_states_and_probs
    assert successors(state=State(2, 0), action=Action.UP) == [
        (State(1, 0), 0.7),
        (State(2, 1), 0.1),
        (State(2, 0), 0.0),
        (State(2, 0), 0.2),
    ]
    assert successors(State(0, 3), Action.UP) == [(None, p) for p in (0.7, 0.1, 0.0, 0.2)]


def test_without_slip_there_is_one_successor():
    problem = MDPProblem(Map.from_string("SG"))
    assert problem.get_next_states_and_probs(State(0, 0), Action.RIGHT) == [(State(0, 1), 1.0)]

import pytest

from grader.cases import fairness
from grader.cases.quality import MISSING, Yardstick
from grader.core.settings import Scoring
from grader.grading.scoring import to_cents
from reference.maze import Maze, Rewards, Slip

UP, RIGHT, DOWN, LEFT = range(4)


def yardstick(text, horizon=None, **settings):
    return Yardstick(Maze.from_text(text, **settings).world("exit"), horizon)


def test_quality_by_hand():
    # Optimal: two steps at -1 and the exit at 10, so the return is 8 and the scale 12.
    corridor = yardstick("DS.G", rewards=Rewards(-1, 10, -10))
    assert (corridor.optimal_return, corridor.scale, corridor.horizon) == (8, 12, 100)
    assert corridor.quality([RIGHT] * 4) == 1
    assert corridor.quality([LEFT] * 4) == pytest.approx(1 - (8 + 11) / 12)
    assert corridor.quality([UP] * 4) == pytest.approx(1 - (8 + 100) / 12)


def test_quality_is_defined_when_the_optimal_return_is_zero():
    corridor = yardstick("DS.G", rewards=Rewards(-1, 2, -10))
    assert corridor.optimal_return == 0
    assert corridor.quality([LEFT] * 4) == pytest.approx(1 - 11 / 4)


def test_a_missing_state_moves_at_random():
    # It leaves the start after four tries on average, instead of one.
    corridor = yardstick("SG", horizon=1000, rewards=Rewards(-1, 10, -10))
    assert corridor.return_of([MISSING, UP]) == pytest.approx(6)


def test_tied_actions_are_equally_right():
    square = yardstick("S.\n.G")
    assert square.quality([RIGHT, DOWN, RIGHT, UP]) == square.quality([DOWN, DOWN, RIGHT, UP]) == 1


def test_the_optimum_of_the_4x3_world():
    # Russell and Norvig, 3rd edition, Figure 17.3.
    classic = yardstick("...G\n.#.D\nS...", slip=Slip(0.8, 0.1, 0.1))
    assert classic.optimal_return == pytest.approx(0.705, abs=0.0005)
    assert classic.horizon >= 10 * classic.length
    assert fairness.is_testing(classic)


def test_a_maze_with_a_costly_near_tie_is_not_reliably_learnable():
    slip = Slip(0.8, 0.1, 0.1)
    assert fairness.is_learnable(yardstick(".GD.\n..#.\n...S", slip=slip))
    assert not fairness.is_learnable(yardstick("...G\n.#.D\nS...", slip=slip))


def test_a_discount_can_let_a_policy_that_never_arrives_score():
    far = yardstick("S" + "." * 25 + "\n" + "#" * 25 + ".\nG" + "." * 25, gamma=0.9)
    assert fairness.best_blind(far)[1] > 0.9
    assert not fairness.is_testing(far)


@pytest.mark.parametrize(
    ("quality", "credit"), [(1, 1), (0.9, 1), (0.85, 0.75), (0.7, 0), (-3, 0), (None, 0)]
)
def test_the_default_ramp(quality, credit):
    assert Scoring().ramp(quality) == pytest.approx(credit)


def test_halves_round_up():
    assert [to_cents(points) for points in (2.675, 0.125, 1.004, -0.001)] == [2.68, 0.13, 1, 0]


@pytest.mark.parametrize(("text", "guessable"), [("S..\n##.\nG..", True), ("G.S\n##.\n...", False)])
def test_a_goal_at_the_far_end_can_be_guessed(text, guessable):
    assert fairness.is_guessable(Maze.from_text(text), yardstick(text)) == guessable

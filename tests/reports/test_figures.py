"""The shared figures, and how they are drawn."""

import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import reference as rl
from grader.cases.case import Case, NamedWorld
from grader.core.settings import Settings
from grader.figures import comparisons
from grader.figures.kinds import CurveFigure, Series, TableFigure, brief
from grader.reports.html_figure import draw
from grader.sandbox.experience import Experience

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def case_of(source):
    return Case("case", False, 0.0, source, "arrive", Settings(), b"seed")


def parsed(figure):
    html = draw(figure)
    assert not re.search(r' (d|x|y)="[^"]*(nan|inf)', html)
    return ElementTree.fromstring(html)


def test_only_a_mistake_that_the_policy_meets_is_marked():
    case = case_of(rl.Maze(("S.G", "..D")))
    right, left = 1, 3
    figure = comparisons.policies(case, [right, 2, 0, left, right, 0])
    # Down, then right into the danger for -1.04 where 0.92 was possible. State 3 is never met.
    assert figure.panels[0].marked == (4, 1)
    assert "row 1, column 1, where it chooses right and the best action is up" in figure.caption
    assert [panel.arrows[2] for panel in figure.panels] == [(), ()]
    assert not comparisons.policies(case, case.yardstick.solution.policy).panels[0].marked


def test_an_arrow_follows_the_actions_name_rather_than_its_number():
    def first_arrow(case, action):
        figure = comparisons.policies(case, [action] * case.world.model.n_states)
        return parsed(figure).find(".//path[@class='arrows']").get("d").split("M")[1]

    lake, maze = case_of(NamedWorld("FrozenLake-v1")), case_of(rl.Maze(("S.G",)))
    assert first_arrow(lake, 0) == first_arrow(maze, 3) != first_arrow(maze, 0)


def test_the_largest_difference_is_named_and_rounding_is_none():
    case = case_of(rl.Maze(("S.G",)))
    assert (
        comparisons.values(case, [0.92 + 1e-7, 0.96, 0], [0.92, 0.96, 0]).caption
        == "The two tables agree."
    )
    figure = comparisons.values(case, [0.9, 0.5, 0], [0.92, 0.96, 0])
    assert (
        figure.caption == "The two tables differ most at row 0, column 1: yours has 0.5, not 0.96."
    )
    assert "0.50" in parsed(figure).itertext()


@pytest.mark.parametrize("name", ["cliff", "random-walk", "FrozenLake-v1", "Taxi"])
def test_any_world_is_drawn_with_any_values(name):
    if name == "Taxi":
        import gymnasium

        name = max(id for id in gymnasium.registry if id.startswith("Taxi"))
    case = case_of(NamedWorld(name))
    solution, states = case.yardstick.solution, case.world.model.n_states
    wild = np.resize([math.nan, math.inf, -1e308, 1e308, -math.inf, 0.0, 1e-300], solution.q.shape)
    figures = [
        comparisons.policies(case, [-1, 0] * (states // 2) + [0] * (states % 2)),
        comparisons.values(case, wild[:, 0], solution.values),
        comparisons.action_values(case, wild, solution.q),
    ]
    assert all(isinstance(one, TableFigure) == (case.world.layout is None) for one in figures)
    assert "missing or NaN" in figures[2].caption
    for figure in [
        *figures,
        *comparisons.experience(case, {"visits": [0] * states, "curve": [[1, 0]]}),
    ]:
        assert parsed(figure).find(".//svg") is not None or isinstance(figure, TableFigure)


@pytest.mark.parametrize("y", [[], [2.0], [3.0, 3.0], [math.nan, math.inf], [-1e308, 1e308]])
def test_any_curve_is_drawn(y):
    figure = CurveFigure("<a>", "<b>", "<x>", "<y>", [Series("<s>", range(len(y)), y)])
    assert {"<x>", "<y>", "<s>"} <= set(parsed(figure).itertext())


def test_a_huge_maze_is_cropped_around_its_worst_cell():
    rows = ["." * 100] * 100
    case = case_of(rl.Maze(("S" + rows[0][1:], *rows[1:-1], rows[0][1:] + "G")))
    reference = np.random.default_rng(0).random((10_000, 4))
    theirs = reference.copy()
    theirs[70 * 100 + 50, 1] = 9
    html = draw(comparisons.action_values(case, theirs, reference))
    assert "rows 54 to 85 and columns 34 to 65" in html
    assert len(html) < 200_000


def test_the_curve_averages_whole_episodes():
    model = rl.Maze(("S.G",)).model()
    outcomes = [state * model.next_state[0].size + model.next_state.shape[2] for state in (0, 1, 0)]
    run = Experience(model, np.array(outcomes, np.intc), np.array([0, 2], np.intc))
    assert comparisons.experience_data(run) == {
        "visits": [2, 1, 0],
        "curve": [[2, 0.92]],
        "jumps": 0,
    }


def test_a_point_below_the_chart_is_marked_and_its_value_is_given():
    series = [Series("Yours", [1, 2, 3], [-893, -20, -15])]
    assert "down to -893" in draw(CurveFigure("Curve", "", "x", "y", series, y_floor=-54))
    assert "down to" not in draw(CurveFigure("Curve", "", "x", "y", series))


def test_the_key_spans_every_value_that_is_drawn():
    figure = comparisons.values(case_of(rl.Maze(("S.G",))), [34, 2, 0], [-0.72, 0.91, 0])
    keys = parsed(figure).findall(".//span[@class='ramp']")
    assert [list(key.itertext()) for key in keys] == [["-0.72", "34"]] * 2


def test_nobody_is_blamed_for_the_cliff_cells():
    case = case_of(NamedWorld("cliff"))
    reference = case.yardstick.solution.q
    theirs = np.where((case.yardstick.symbols == "C")[:, None], 0, reference)
    assert comparisons.action_values(case, theirs, reference).shows == "agreement"


def test_goals_that_differ_show_their_rewards():
    def texts(maze):
        case = case_of(maze)
        return set(parsed(comparisons.policies(case, case.yardstick.solution.policy)).itertext())

    assert {"+0.96", "+6.96"} <= texts(rl.Maze(("G.S.G",), cell_rewards=((0, 0, 7.0),)))
    assert "+0.96" not in texts(rl.Maze(("G.S.G",)))


def test_numbers_are_brief():
    values = [-0.0, 0.456, 12.34, 999.9, 123456, 2e-5, -1e30, math.nan]
    assert " ".join(map(brief, values)) == "0 0.46 12.3 1k 123k 2e-5 -1e30 NaN"

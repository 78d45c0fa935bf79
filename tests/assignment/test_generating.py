"""The search for a generated maze is bounded by counted work."""

import random

import pytest
from edits import written

import reference
from grader.cases import effort, plain_learner
from grader.core.errors import UsageError
from reference.generate import generate_maze

TABLE = """[[maze]]
name = "m"
hidden = true
generate = {{ height = {0}, width = {0}, dangers = 2 }}
slip = {{ forward = 0.8, left = 0.1, right = 0.1 }}
"""


@pytest.mark.parametrize("convention", ["exit", "enter"])
@pytest.mark.parametrize("slip", [reference.Slip(), reference.Slip(0.6, 0.2, 0.1, 0.1)])
def test_the_quick_learner_ends_with_the_table_of_the_reference(convention, slip):
    model = generate_maze(5, 6, random.Random(1), slip=slip).model(convention)
    settings = {"steps": 5000, "alpha": 0.1, "gamma": 0.99, "epsilon": 0.2}
    expected = reference.q_learning(model, random.Random(2), **settings).q
    assert plain_learner.learn(model, random.Random(2), **settings).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "interface", ["kui-rl", "kui-mdp", "q-learning", "model-based", "dyna-q", "exploration"]
)
def test_a_search_that_takes_too_much_work_is_refused(tmp_path, monkeypatch, interface):
    monkeypatch.setattr(effort, "USUAL", 12_000)
    with pytest.raises(UsageError, match=r"no fair 24x24 maze .* attempt 1\..* effort = 10 "):
        written(tmp_path, interface, TABLE.format(24))


def test_a_long_horizon_counts_before_it_is_evaluated(tmp_path):
    with pytest.raises(UsageError, match="attempt 1"):
        written(tmp_path, "q-learning", TABLE.format(40) + "horizon = 1000000")


def test_more_effort_finds_the_same_maze(tmp_path, monkeypatch):
    _, (usual,) = written(tmp_path, "kui-rl", TABLE.format(6))
    monkeypatch.setattr(effort, "USUAL", 10_000)
    with pytest.raises(UsageError, match="reached its limit"):
        written(tmp_path, "kui-rl", TABLE.format(6))
    _, (found,) = written(tmp_path, "kui-rl", TABLE.format(6) + "effort = 100")
    assert found.maze == usual.maze

"""Every shipped assignment, through the real commands."""

import tomllib

import pytest
from harness import codes, grader, results
from honest_pages import assert_honest

from grader.assignment.loading import SHIPPED, shipped_names

TEACHING_ORDER = """
    kui-mdp td-evaluation model-based q-learning sarsa lake-and-cliff kui-rl exploration dyna-q
    linear-values approximate-q forager
""".split()
# Other true symptoms of an example's bug, which show on only some of the generated mazes.
ALSO_TRUE = {
    ("kui-rl", "never-explores"): {"explored-too-little"},
    ("kui-rl", "stops-too-early"): {"never-reached-goal"},
}


def test_list_is_in_teaching_order():
    assert [line.split()[0] for line in grader("list").stdout.splitlines()] == TEACHING_ORDER


@pytest.mark.parametrize("name", shipped_names())
def test_each_example_gets_what_it_should(tmp_path, name):
    grader("grade", name, SHIPPED / name / "examples", "--out", tmp_path)
    graded = results(tmp_path)
    expected = tomllib.loads((SHIPPED / name / "examples.toml").read_text(encoding="utf-8"))
    assert graded.keys() == expected.keys()
    for student, wish in expected.items():
        result, cases = graded[student], graded[student]["cases"].values()
        found = {code for case in cases for code in codes(case)}
        assert (result["score"] == result["max_score"]) == (wish["score"] == "full"), student
        assert result["score"] == 0 or wish["score"] != "none", student
        assert wish.get("status") in {None, *(case["status"] for case in cases)}, student
        assert found - ALSO_TRUE.get((name, student), set()) == set(wish.get("findings", ())), (
            student
        )
        assert (tmp_path / "feedback" / f"{student}.html").stat().st_size < 300_000
        for reader in ("feedback", "staff"):
            assert_honest((tmp_path / reader / f"{student}.html").read_text("utf-8"), result)

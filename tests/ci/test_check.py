"""`check` with practice cases and with parts, and what it writes for other systems."""

import json
from xml.etree import ElementTree

import pytest
from flawed_work import FLAWED
from harness import CLASSIC, KUI_SOLUTION, grader, small_assignment, write

from grader.assignment.cases import Cases, practice_tables
from grader.assignment.loading import SHIPPED, load, shipped_names
from grader.authoring import copies, handout, replacing
from grader.batch import checking
from grader.batch.single import Session
from grader.core.errors import UsageError

PARTS = f"""
title = "Two parts"
[[part]]
name = "learning"
interface = "kui-rl"
[[part]]
name = "planning"
interface = "kui-mdp"
[[maze]]
name = "classic"
{CLASSIC}
[[maze]]
name = "small"
hidden = true
parts = ["planning"]
generate = {{ height = 5, width = 6, dangers = 3 }}
"""
PLANNER = (SHIPPED / "kui-mdp" / "solution" / "mdp_agent.py").read_text(encoding="utf-8")


def checked(assignment, folder, source):
    session = Session(assignment, write(folder, {assignment.entries[0]: source}))
    return {
        case.name: case.status for case in checking.check(session, assignment.parts).result.cases
    }


def test_a_table_sized_from_the_last_free_cell_fails_a_practice_case(tmp_path):
    assignment = load(str(small_assignment(tmp_path / "course")))
    statuses = checked(
        assignment, tmp_path / "a", FLAWED["kui-rl"]["sized from the last free cell"]
    )
    assert statuses == {
        "classic": "passed",
        "practice-mirror": "passed",
        "practice2-mirror": "error",
    }
    assert Cases(assignment).named("practice2-mirror").maze.rows[-1].endswith("#")


def test_practice_waits_until_the_public_cases_pass(tmp_path):
    assignment = load(str(small_assignment(tmp_path / "course")))
    assert checked(assignment, tmp_path / "a", "1 / 0") == {"classic": "error"}


@pytest.mark.parametrize("name", shipped_names())
def test_the_handout_has_only_parameters_that_public_cases_have(name, tmp_path):
    original = load(name)
    public = [{}, *(table.parameters for table in original.config.maze if not table.hidden)]
    copy = load(str(write(tmp_path, copies.public_copy(original))))
    assert all(table.parameters in public for table in copy.config.maze)


def test_a_well_known_hidden_world_is_practised_only_where_no_case_is_public(tmp_path):
    lake = '[[maze]]\nname = "lake"\nhidden = true\nworld = "FrozenLake-v1"\n'
    text = f'title = "Lake"\ninterface = "q-learning"\n{lake}'
    alone = load(str(write(tmp_path / "a", {"assignment.toml": text})))
    assert practice_tables(alone)["lake"].world == "FrozenLake-v1"
    assert "practise on the world of `lake`" in " ".join(handout.cautions(alone, {}))
    text += f'[[maze]]\nname = "classic"\n{CLASSIC}'
    assert not practice_tables(load(str(write(tmp_path / "b", {"assignment.toml": text}))))


@pytest.fixture(scope="module")
def half_done(tmp_path_factory):
    """The handout of an assignment with two parts, in which only the planner is written."""
    folder = tmp_path_factory.mktemp("parts")
    files = {"assignment.toml": PARTS, "task.md": "Do it.", "support/given.py": "ANSWER = 1\n"}
    files |= {"starter/rl_agent.py": "import given\n", "solution/rl_agent.py": KUI_SOLUTION}
    course = load(str(write(folder / "course", files)))
    replacing.write(folder / "out", handout.handout_files(course, "https://example.edu/g.whl"))
    return write(folder / "out", {"mdp_agent.py": PLANNER})


def test_every_output_names_each_case_with_its_part(half_done, tmp_path):
    options = ["--junit", tmp_path / "j.xml", "--classroom50", tmp_path / "c.json", "--github"]
    env = {"GITHUB_STEP_SUMMARY": str(tmp_path / "s.md")}
    done = grader("check", ".", ".", *options, "--out", tmp_path, cwd=half_done, env=env, expect=1)
    assert "in: learning" in done.stdout and "file=rl_agent.py" in done.stdout
    tests = {
        one.get("name"): len(one) for one in ElementTree.parse(tmp_path / "j.xml").iter("testcase")
    }
    planning = ["planning/classic", "planning/practice-small", "planning/practice2-small"]
    assert tests == {"learning/classic": 1, **dict.fromkeys(planning, 0)}
    scores = {
        t["test-name"]: t["score"] for t in json.loads((tmp_path / "c.json").read_text())["tests"]
    }
    assert scores == {"learning/classic": 0, "planning/classic": 1, "planning/practice cases": 1}
    assert "| planning/classic | Passed |" in (tmp_path / "s.md").read_text()
    assert (tmp_path / "feedback.html").read_text().count('class="part-of-work"') == 2


def test_one_part_can_be_checked_alone(half_done):
    done = grader("check", ".", ".", "--part", "planning", "--no-practice", cwd=half_done)
    assert "1 of 1 case passed." in done.stdout
    with pytest.raises(UsageError, match="Did you mean 'planning'"):
        checking.parts_named(load(str(half_done)), ["planing"])


def test_the_handout_has_the_support_files_and_tells_of_the_parts(half_done):
    assert (half_done / "given.py").exists() and "given.py" in load(str(half_done)).support
    readme = (half_done / "README.md").read_text()
    assert "`rl_agent.py` and `mdp_agent.py`" in readme and "--part learning" in readme
    assert '| planning/small (hidden) | 1 | `--case "planning/practice-small"` |' in readme

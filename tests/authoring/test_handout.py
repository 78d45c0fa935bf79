import io
import subprocess
import sys
import tomllib
import zipfile

import pytest
from harness import CLASSIC, KUI_SOLUTION, SECRET, grader, results, small_assignment, write

from grader.assignment.cases import Cases, practice_tables
from grader.assignment.loading import SHIPPED, load, shipped_names
from grader.assignment.reading import read_tree
from grader.authoring import copies, handout, install, replacing
from grader.authoring.local import environment
from grader.batch import checking
from grader.core.errors import UsageError

IN_A_FILE = ["S....", ".##..", "...D.", "....G"]
HIDDEN = """
# a remark for staff
[[maze]]
name = "filed"
hidden = true
points = 2.5
file = "private-name.txt"
slip = { forward = 0.86, left = 0.07, right = 0.07 }
rewards = { step = -0.0321 }

[[maze]]
name = "drawn-lots"
hidden = true
generate = { height = 4, width = 5 }

[[maze]]
name = "withdrawn"
hidden = true
void = true
layout = "S.#.#.D.G"
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = small_assignment(tmp_path_factory.mktemp("course"), tables=HIDDEN)
    return write(folder, {"private-name.txt": "\n".join(IN_A_FILE), ".grader-secret": SECRET})


@pytest.fixture(scope="module")
def out(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    grader("handout", course, "--out", folder)
    return folder


def squeezed(data):
    return b"".join(data.split())


def everything_in(folder):
    """All names and contents, those inside the wheel too, without white space."""
    parts = []
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        parts += [path.name.encode(), path.read_bytes()]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                parts += map(archive.read, archive.namelist())
    return squeezed(b"".join(parts))


def test_it_holds_no_secret_hidden_maze_solution_or_example(course, out):
    hidden = [c for c in Cases(load(str(course)), SECRET.encode()).all() if c.hidden and c.source]
    words = [SECRET, "a remark for staff", "private-name", "0.0321", "0.86", "S.#.#.D.G"]
    words += [str(case.maze) for case in hidden] + [case.seed.hex() for case in hidden]
    answers = [*SHIPPED.glob("*/solution/**/*.py"), *SHIPPED.glob("*/examples/**/*.py")]
    forbidden = [word.encode() for word in words] + [path.read_bytes() for path in answers]
    haystack = everything_in(out)
    assert len(hidden) == 3 and len(answers) > 10
    assert b"...G.#.DS..." in haystack and b"defgenerate_maze" in haystack
    assert not [text for text in forbidden if squeezed(text) in haystack]


def test_check_there_agrees_with_the_instructors_copy(course, out, tmp_path):
    solution = SHIPPED / "kui-rl" / "solution"
    cases = ["--case", "classic", "--case", "practice-filed"]
    done = grader("check", out, solution, *cases, "--out", tmp_path / "theirs")
    grader("check", course, solution, *cases, "--out", tmp_path / "ours")
    assert results(tmp_path / "theirs") == results(tmp_path / "ours")
    assert "5.5 points" in done.stdout


@pytest.mark.parametrize("name", shipped_names())
def test_every_shipped_assignment_keeps_its_public_cases_and_practice_tables(name, tmp_path):
    original = load(name)
    copy = load(str(write(tmp_path, copies.public_copy(original))))
    identities = ([case.identity for case in Cases(one).public()] for one in (original, copy))
    assert next(identities) == next(identities)
    assert practice_tables(copy).items() >= practice_tables(original).items()
    assert [(p.rules, p.weights) for p in copy.parts] == [
        (p.rules, p.weights) for p in original.parts
    ]
    assert copy.hidden_points == original.hidden_points


def test_a_hidden_world_keeps_only_its_name_and_points(tmp_path):
    table = """
        [[maze]]
        name = "lake"
        hidden = true
        world = "FrozenLake-v1"
        options = { desc = ["SF", "HG"] }
        parameters = { alpha = 0.123 }
    """.replace("    ", "")
    copy = copies.public_copy(load(str(small_assignment(tmp_path, tables=table))))
    tables = tomllib.loads(copy["assignment.toml"].decode())["maze"]
    assert tables[-1] == {"name": "lake", "hidden": True, "points": 1}


def test_the_starter_runs_with_the_course_packages(out):
    assert "G" in grader("run", "rl_agent.py", cwd=out).stdout


def test_a_case_is_a_gymnasium_environment(out):
    env = environment("classic", str(out))
    env.reset(seed=0)
    assert env.render() == "...G\n.#.D\n@..."
    assert env.step(0)[1:4] == (-0.04, False, False)


def test_the_wheel_installs_and_checks_on_its_own(out, tmp_path):
    pytest.importorskip("pip")
    wheel, *others = (out / "requirements.txt").read_text().split()
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "-q"]
    subprocess.run([*pip, "--target", tmp_path, wheel], cwd=out, check=True)
    done = grader("check", ".", ".", cwd=out, env={"PYTHONPATH": str(tmp_path)}, expect=1)
    assert "0 of 1 case passed" in done.stdout
    assert (
        str(tmp_path) in grader("run", "--path", cwd=out, env={"PYTHONPATH": str(tmp_path)}).stdout
    )
    assert others == ["pytest"]


def test_an_address_replaces_the_wheel_and_a_bare_name_is_refused():
    address, assignment = "git+https://example.edu/grader.git@v1", load("kui-rl")
    wanted = {"requirements.txt": f"maze-grader @ {address}\n".encode()}
    assert install.files(assignment.config.imports, address) == wanted
    with pytest.raises(UsageError, match="needs an address"):
        install.files(assignment.config.imports, "maze-grader")


def test_only_the_instructors_wheel_holds_the_shipped_work():
    *_, wheel = install.files((), None, answers=True).values()
    assert (
        "assignments/kui-rl/solution/rl_agent.py" in zipfile.ZipFile(io.BytesIO(wheel)).namelist()
    )


def test_a_second_handout_replaces_the_first_but_never_anyones_work(tmp_path):
    replacing.write(tmp_path, {"a.py": b"1", "old.txt": b"1"})
    replacing.write(tmp_path, {"a.py": b"2"})
    assert read_tree(tmp_path) == {"a.py": b"2"}
    write(tmp_path, {"a.py": "mine"})
    with pytest.raises(UsageError, match=r"a\.py"):
        replacing.write(tmp_path, {"a.py": b"3", "new.txt": b"3"})
    assert read_tree(tmp_path) == {"a.py": b"mine"}


def test_a_solution_left_in_the_starter_is_refused(tmp_path):
    write(small_assignment(tmp_path), {"starter/backup.py": KUI_SOLUTION})
    with pytest.raises(UsageError, match=r"backup\.py.* the solution"):
        handout.handout_files(load(str(tmp_path)), None)


def test_a_hidden_maze_that_the_task_shows_is_pointed_out(tmp_path):
    table = f'[[maze]]\nname = "again"\nhidden = true\nparameters = {{ alpha = 0.2 }}{CLASSIC}'
    assignment = load(str(small_assignment(tmp_path, tables=table)))
    notes = " ".join(handout.cautions(assignment, {"task.md": b"  ...G\n  .#.D\n  S..."}))
    assert "'again' is also in `task.md`" in notes
    assert "mirror" not in notes


@pytest.mark.parametrize("name", ["kui-rl", "dyna-q", "exploration"])
def test_the_shipped_practice_mazes_are_current_and_serve_the_handout(name, tmp_path, monkeypatch):
    """To renew one, copy it from a handout."""
    assignment = load(name)
    shipped = (assignment.folder / checking.DRAWN).read_bytes()
    monkeypatch.setattr("grader.assignment.cases.search_for_maze", None)
    copy = write(tmp_path, {**copies.public_copy(assignment), checking.DRAWN: shipped})
    assert checking.drawn_ahead(assignment) == checking.drawn_ahead(load(str(copy))) == shipped

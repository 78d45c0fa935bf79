import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from downloads import write, zipped

from grader.core.errors import HostError, Refusal, UsageError
from grader.intake.expected import Expected
from grader.intake.files import Files
from grader.intake.limits import MAX_BYTES, MAX_DEPTH, MAX_FILES
from grader.intake.submission import read_submission

ENTRY, MINE, OTHER = "rl_agent.py", b"mine = 1\n", b"other = 1\n"
EXPECTED = Expected((ENTRY,))


@pytest.fixture(params=["work", "work.zip"])
def take(request, tmp_path):
    return lambda files: read_submission(write(tmp_path / request.param, files), EXPECTED)


@pytest.mark.parametrize(
    "path",
    [
        "rl_agent.py",
        "outer/inner/rl_agent.py",
        "úkol č. 3/rl_agent.py",
        "RL_Agent.PY",
        "rl_agent (1).py",
        "rl_agent(2) - Copy.py",
        "rl_agent-1.py",
        "rl_agent-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f.py",
        "rl_agent.py.txt",
        "my solution.py",
        "starter/rl_agent.py",
        "kuimaze2/rl_agent.py",
    ],
)
def test_the_agent_is_found(take, path):
    assert take({path: MINE, "__MACOSX/._rl_agent.py": OTHER}).contents == {ENTRY: MINE}


def test_a_new_name_is_noted(take):
    assert take({"RL_Agent (1).py": MINE}).notes == ("Graded `RL_Agent (1).py` as rl_agent.py.",)


def test_a_bare_file_comes_without_its_neighbours(tmp_path):
    write(tmp_path, {"final": MINE, "rl_agent.py": OTHER})
    assert read_submission(tmp_path / "final", EXPECTED).contents == {ENTRY: MINE}


def test_helpers_and_data_beside_the_agent_come_along(take):
    kept = {ENTRY: MINE, "tables/__init__.py": b"", "tables/q.py": OTHER, "maps/a.png": b"png"}
    files = {f"hw/{name}": data for name, data in kept.items()}
    files |= {"above.py": OTHER, "hw/report.pdf": b"pdf", "hw/helper (1).py": OTHER}
    assert take(files).contents == kept | {"helper.py": OTHER}


@pytest.mark.parametrize(
    "clutter",
    [
        [".git/rl_agent.py", ".DS_Store", "__pycache__/rl_agent.cpython-311.pyc"],
        [".venv/rl_agent.py"],
        ["my-env/pyvenv.cfg", "my-env/lib/rl_agent.py"],
        ["conda/conda-meta/history", "conda/ssl/rl_agent.py"],
        ["pyvenv.cfg", "bin/activate_this.py"],
        ["kuimaze2/__init__.py", "kuimaze2/examples/rl_agent.py", "kuimaze/rl_agent.py"],
        ["starter/rl_agent.py"],
        ["out/results.json", "out/feedback.html"],
        ["all/results.json", "all/grades.csv", "all/feedback/a.html"],
    ],
)
def test_a_repository_is_pruned(take, clutter):
    files = take({"mine.py": MINE} | dict.fromkeys(clutter, OTHER))
    assert files.contents == {ENTRY: MINE}


def test_the_course_package_sample_is_never_graded(take):
    with pytest.raises(Refusal, match="Found no"):
        take({"kuimaze2/__init__.py": b"", "kuimaze2/rl_agent.py": OTHER})


def test_output_in_the_only_folder_does_not_hide_the_code(take):
    files = {"repo/results.json": b"", "repo/feedback.html": b"", "repo/src/rl_agent.py": MINE}
    assert take(files).contents == {ENTRY: MINE}


def test_a_zip_is_opened_only_when_the_agent_is_not_beside_it(take):
    inner = zipped({"hw/rl_agent.py": MINE, "hw/helper.py": OTHER})
    assert take({"hw.zip": inner, "plot.py": b""}).contents == {ENTRY: MINE, "helper.py": OTHER}
    assert take({"hw.zip": b"broken", ENTRY: OTHER}).contents[ENTRY] == OTHER


@pytest.mark.parametrize("rival", ["old/rl_agent.py", "rl_agent (1).py"])
def test_the_plain_choice_wins_and_is_noted(take, rival):
    files = take({ENTRY: MINE, rival: OTHER})
    assert files.contents[ENTRY] == MINE
    assert files.notes == (f"Graded `rl_agent.py` and not `{rival}`.",)


def test_identical_copies_are_no_ambiguity(take):
    assert take({"rl_agent (1).py": MINE, "rl_agent (2).py": MINE}).contents == {ENTRY: MINE}


@pytest.mark.parametrize(
    "paths",
    [
        ("a/rl_agent.py", "b/c/rl_agent.py"),
        ("rl_agent (1).py", "rl_agent (2).py"),
        ("rl_agent (1).py", "src/rl_agent.py"),
        ("first.py", "second.py"),
    ],
)
def test_ambiguity_names_the_candidates(take, paths):
    with pytest.raises(Refusal) as refusal:
        take(dict(zip(paths, (MINE, OTHER), strict=True)))
    assert all(f"`{path}`" in str(refusal.value) for path in paths)


@pytest.mark.parametrize(
    ("name", "message"), [("hw.rar", "Cannot open `hw.rar`"), ("hw.pdf", "only `hw.pdf`")]
)
def test_other_formats_are_named(tmp_path, name, message):
    with pytest.raises(Refusal, match=message):
        read_submission(write(tmp_path, {name: b"x"}) / name, EXPECTED)


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
class TestUnixFiles:
    @pytest.fixture
    def work(self, tmp_path):
        write(tmp_path, {"secret": b"marker", "work/rl_agent.py": MINE, "work/.git/key": b"marker"})
        return tmp_path / "work"

    @pytest.mark.parametrize("target", ["../secret", "..", "{}/secret"])
    def test_a_link_out_is_refused(self, work, target):
        (work / "data").symlink_to(target.format(work.parent))
        with pytest.raises(Refusal, match="`data` is a link"):
            read_submission(work, EXPECTED)

    def test_a_link_within_reaches_only_files_that_are_handed_in(self, work):
        for name, target in {"alias.py": ENTRY, "key": ".git/key", "loop": "."}.items():
            (work / name).symlink_to(target)
        (work / "kuimaze2").symlink_to(work.parent)
        assert read_submission(work, EXPECTED).contents == {ENTRY: MINE, "alias.py": MINE}

    def test_a_pipe_is_refused_unopened(self, work):
        os.mkfifo(work / "pipe.py")
        for path in (work, work / "pipe.py"):
            with pytest.raises(Refusal, match="pipe, socket or device"):
                read_submission(path, EXPECTED)

    def test_a_name_that_is_not_utf8_is_left_out(self, work):
        (work / os.fsdecode(b"\xff.txt")).write_bytes(b"")
        files = read_submission(work, EXPECTED)
        assert files.contents == {ENTRY: MINE}
        assert "`\ufffd.txt`" in files.notes[0]


def test_size_limit_names_the_largest_file(tmp_path):
    write(tmp_path, {ENTRY: MINE, "table.npy": b""})
    os.truncate(tmp_path / "table.npy", MAX_BYTES)
    with pytest.raises(Refusal, match=r"50 MB.*table\.npy"):
        read_submission(tmp_path, EXPECTED)


def test_depth_limit(take):
    with pytest.raises(Refusal, match="nested more than"):
        take({"a/" * (MAX_DEPTH + 1) + ENTRY: MINE})


def test_count_limit_spares_what_is_pruned(tmp_path):
    def many(folder):
        files = {f"{folder}/{n % 2}/{n}": b"" for n in range(MAX_FILES)}
        files |= {ENTRY: MINE, "env/pyvenv.cfg": b""}
        return read_submission(write(tmp_path / "a.zip", files), EXPECTED)

    assert many("env").contents == {ENTRY: MINE}
    with pytest.raises(Refusal, match="5,000 files"):
        many("data")


def test_faults_of_staff_and_host_are_not_refusals(tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="does not exist"):
        read_submission(tmp_path / "absent", EXPECTED)
    path = write(tmp_path / "a.zip", {ENTRY: MINE})

    def fail(*_):
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch, pytest.raises(HostError, match="Input/output"):
        patch.setattr(Path, "open", fail)
        read_submission(path, EXPECTED)


def test_digest_covers_names_and_bytes_only():
    files = Files("a", {"a": b"1", "b": b"2"})
    assert files.digest == Files("a", {"b": b"2", "a": b"1"}, ("note",)).digest
    assert files.digest == pickle.loads(pickle.dumps(files)).digest
    for other in ({"a": b"1", "c": b"2"}, {"a": b"12", "b": b""}, {"a": b"1b2"}):
        assert Files("a", other).digest != files.digest


def test_importing_stays_light():
    code = "import sys, grader.intake.collect; print({'yaml', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

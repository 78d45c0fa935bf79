import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

import downloads
import pytest
from downloads import Upload, write, zipped

from grader.core.errors import HostError, Refusal, UsageError
from grader.intake import collect as intake
from grader.intake.expected import Expected

ENTRY = "rl_agent.py"
EARLY, LATER = datetime(2027, 3, 14, 1, 20), datetime(2027, 3, 14, 13, 5)
UPLOADS = [
    Upload(1, {ENTRY: b"one", "helper.py": b"help"}),
    Upload(2, {"my work.zip": zipped({"hw/rl_agent.py": b"two"})}, late=True),
]
BY_NAME = ["student-one-5001", "student-two-5002"]
SYSTEMS = [
    ("canvas", downloads.canvas, ["onestudent-5001", "twostudent-5002"]),
    ("moodle", downloads.moodle, BY_NAME),
    ("moodle", partial(downloads.moodle, separator="_/"), BY_NAME),
    ("moodle", partial(downloads.moodle, separator="_"), BY_NAME),
    ("blackboard", downloads.blackboard, ["student_1", "student_2"]),
    ("brightspace", downloads.brightspace, BY_NAME),
    ("brightspace", partial(downloads.brightspace, separator=" - "), BY_NAME),
    ("gradescope", downloads.gradescope, ["student_1@example.edu", "student_2@example.edu"]),
]


def collect(path, entry):
    return intake.collect(path, Expected((entry,))).handins


@pytest.fixture(params=["class", "class.zip"])
def gather(request, tmp_path):
    return lambda files: collect(write(tmp_path / request.param, files), ENTRY)


def agents(handins):
    return {handin.student.id: handin.load().contents[ENTRY] for handin in handins}


@pytest.mark.parametrize("outer", ["", "download/"])
@pytest.mark.parametrize(("system", "build", "ids"), SYSTEMS)
def test_downloads_are_read_as_they_come(gather, outer, system, build, ids):
    handins = gather({outer + name: data for name, data in build(UPLOADS).items()})
    assert [(h.student.id, h.student.system) for h in handins] == [(i, system) for i in ids]
    assert [h.load().contents for h in handins] == [UPLOADS[0].files, {ENTRY: b"two"}]


@pytest.mark.parametrize(
    "build", [downloads.canvas, downloads.blackboard, downloads.brightspace, downloads.gradescope]
)
def test_the_latest_attempt_counts(gather, build):
    attempts = [Upload(1, {ENTRY: b"old"}, EARLY), Upload(1, {"rl_agent-1.py": b"new"}, LATER)]
    (handin,) = gather(build(attempts))
    assert handin.load().contents == {ENTRY: b"new"}


@pytest.mark.parametrize("time", [EARLY, LATER, datetime(2027, 3, 4, 0, 5)])
@pytest.mark.parametrize(
    ("build", "zone"),
    [(downloads.blackboard, None), (downloads.brightspace, None), (downloads.gradescope, UTC)],
)
def test_times_and_names(gather, build, zone, time):
    (handin,) = gather(build([Upload(1, {ENTRY: b""}, time)]))
    assert handin.student.submitted_at == time.replace(tzinfo=zone)
    assert handin.student.name == "Student One"


def test_canvas_names(gather):
    handins = gather(
        {
            "o_neil_LATE_12_345_2_agent.py": b"",
            "LATE_anon_aB3x9_346_rl_agent.py": b"",
            "novák_13_text.html": b"",
        }
    )
    assert [(h.student.id, h.student.lms_id, h.student.late) for h in handins] == [
        ("anon-aB3x9", "aB3x9", True),
        ("novák-13", "13", False),
        ("o-neil-12", "12", True),
    ]


def test_gradescope_groups_keep_leading_zeros(gather):
    (handin,) = gather(downloads.gradescope([Upload(n, {ENTRY: b""}, group="A") for n in (2, 1)]))
    assert [member.login for member in handin.student.members] == ["001", "002"]


def test_a_gradescope_folder_that_is_absent_earns_no_zero(gather):
    present, absent = gather(downloads.gradescope([Upload(1, {ENTRY: b"one"}), Upload(2)]))
    assert present.load().contents == {ENTRY: b"one"}
    with pytest.raises(HostError, match="not in the download"):
        absent.load()


def test_a_student_added_by_hand_changes_no_other_id(gather):
    handins = gather(downloads.canvas(UPLOADS) | {"extra.py": b"extra"})
    assert [h.student.id for h in handins] == ["extra", "onestudent-5001", "twostudent-5002"]


@pytest.mark.parametrize("outer", ["", "class/"])
def test_plain_entries(gather, outer):
    files = {
        "a.b.py": b"a",
        "b.ZIP": zipped({ENTRY: b"b"}),
        "c/src/rl_agent.py": b"c",
        "c/.git/HEAD": b"",
        "hw_3_2027_d.py": b"d",
    }
    strays = [".DS_Store", "README", "roster.csv", "__MACOSX/._a.py"]
    strays += ["out/results.json", "out/grades.csv", "out/index.html"]
    files |= dict.fromkeys(strays, b"")
    handins = gather({outer + name: data for name, data in files.items()})
    assert agents(handins) == {"a.b": b"a", "b": b"b", "c": b"c", "hw_3_2027_d": b"d"}


@pytest.mark.parametrize(
    "paths", [("rl_agent.py", "helper.py"), ("src/rl_agent.py", "tests/test_agent.py")]
)
def test_a_class_of_one_is_not_taken_apart(gather, paths):
    assert agents(gather({f"only/{path}": b"x" for path in paths})) == {"only": b"x"}


def test_a_folder_that_holds_only_the_download(tmp_path):
    write(tmp_path / "submissions.zip", downloads.canvas(UPLOADS))
    assert list(agents(collect(tmp_path, ENTRY)).values()) == [b"one", b"two"]


def test_clashing_names_get_different_ids(tmp_path):
    names = ["a.py", "A.py", f"a/{ENTRY}", "é.py", "e\u0301.py", "b.py"]
    found = agents(collect(write(tmp_path / "class.zip", {n: n for n in names}), ENTRY))
    assert sorted(found.values()) == sorted(name.encode() for name in names)
    assert len({name.casefold() for name in found}) == len(names)
    assert "b" in found and "a" not in found


def test_bad_files_concern_their_student_alone(tmp_path):
    files = {"a.py": b"a", "b.zip": b"broken", "c.rar": b"", "d/../a.py": b"forged"}
    good, *bad = collect(write(tmp_path / "class.zip", files), ENTRY)
    assert agents([good]) == {"a": b"a"}
    assert len(bad) == 3
    for handin in bad:
        with pytest.raises(Refusal):
            handin.load()


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_link_to_a_classmate_is_refused(tmp_path):
    (write(tmp_path, {"a.py": b"a"}) / "b.py").symlink_to("a.py")
    with pytest.raises(Refusal, match="is a link"):
        collect(tmp_path, ENTRY)[1].load()


def test_damage_to_the_download_is_no_students_fault(tmp_path):
    path = tmp_path / "class.zip"
    data = zipped({"a.py": b"intact", "b.py": b"b"}, compression=0)
    path.write_bytes(data.replace(b"intact", b"broken"))
    with pytest.raises(HostError, match="damaged"):
        collect(path, ENTRY)[0].load()
    path.write_bytes(data[:50])
    with pytest.raises(UsageError, match="complete zip"):
        collect(path, ENTRY)


def test_no_submissions(gather):
    with pytest.raises(UsageError, match="no submissions"):
        gather({"README.md": b""})


def test_a_large_class_loads_from_several_threads(tmp_path):
    uploads = [Upload(n, {ENTRY: str(5000 + n)}) for n in range(500)]
    handins = collect(write(tmp_path / "class.zip", downloads.moodle(uploads)), ENTRY)
    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(lambda handin: handin.load().contents[ENTRY].decode(), handins))
    assert len(loaded) == 500
    assert loaded == [handin.student.lms_id for handin in handins]


def test_a_courses_own_naming_scheme_is_no_canvas_download(tmp_path):
    names = ["hw_3_1001_one", "hw_3_1002_two"]
    for name in names:
        (tmp_path / f"{name}.py").write_text(name)
    assert [handin.student.id for handin in collect(tmp_path, ENTRY)] == names

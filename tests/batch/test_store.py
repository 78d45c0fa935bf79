"""Resuming, faults of the machine and appeals, through the real command and the sandbox."""

import contextlib
import csv
import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from agents import learner
from harness import (
    COMMAND,
    environment,
    grader,
    results,
    small_assignment,
    write_class,
)
from processes import descendants, is_alive, wait_until

SOURCES = {
    "good": learner(),
    "twin": learner(),
    "fair": learner(after="policy = {s: a for s, a in policy.items() if s.r == 0}"),
    "broken": "def (",
}
SLOW = learner(
    before="import resource\nwhile resource.getrusage(0).ru_utime < 0.4: sum(range(9999))"
)


def heed_interrupts():
    """A shell starts its background jobs, and so perhaps these tests, with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Course:
    def __init__(self, folder):
        self.assignment, self.students, self.out = (folder / name for name in ("a", "class", "out"))
        self.arguments = ["grade", self.assignment, self.students, "--out", self.out]

    def grade(self, *more, **options):
        """Grade, and return how many runs that added to the store."""
        before = self.runs()
        self.done = grader(*self.arguments, "--jobs", 1, *more, **options)
        return self.runs() - before

    def start(self, jobs):
        command = [*COMMAND, *map(str, self.arguments), "--jobs", str(jobs)]
        return subprocess.Popen(
            command, env=environment(), stdout=subprocess.PIPE, preexec_fn=heed_interrupts
        )

    def runs(self):
        if not (self.out / "runs.sqlite").exists():
            return 0
        with contextlib.closing(sqlite3.connect(self.out / "runs.sqlite")) as store:
            return store.execute("SELECT coalesce(max(rowid), 0) FROM records").fetchone()[0]

    def scores(self):
        return {student: one["score"] for student, one in results(self.out).items()}

    def changes(self):
        with open(self.out / "changes.csv", encoding="utf-8-sig", newline="") as sheet:
            return {row.pop("id"): tuple(row.values())[:3] for row in csv.DictReader(sheet)}

    def edit(self, old, new):
        path = self.assignment / "assignment.toml"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


def new_course(folder, sources=SOURCES):
    small_assignment(folder / "a")
    write_class(folder / "class", sources)
    return Course(folder)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    course = new_course(tmp_path_factory.mktemp("first"))
    course.grade()
    return course


@pytest.fixture
def course(first, tmp_path):
    """A copy of a course that has been graded once."""
    shutil.copytree(first.out.parent, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path)


def test_twins_share_runs_and_a_failed_import_runs_once(first):
    assert first.runs() == 2 + 4 + 1
    assert first.scores() == {"good": 1, "twin": 1, "fair": 0, "broken": 0}
    assert first.out.stat().st_mode & 0o077 == 0


def test_one_changed_submission_reruns_alone(course):
    write_class(course.students, {"broken": learner(top="# mended")})
    assert course.grade() == 2
    assert course.changes() == {"broken": ("0", "1", "the submission changed")}


def test_one_changed_maze_reruns_alone(course):
    course.edit("G...\nD.#.", "G...\nD#..")
    assert course.grade() == 1 + 2


def test_a_second_grader_is_turned_away(tmp_path):
    course = new_course(tmp_path, {"slow": SLOW})
    with course.start(jobs=1) as running:
        wait_until(lambda: (course.out / ".gitignore").exists())
        running.send_signal(signal.SIGSTOP)
        second = grader(*course.arguments, expect=None)
        running.send_signal(signal.SIGCONT)
        running.communicate()
    assert (second.returncode, running.returncode) == (2, 0)
    assert "Another grader" in second.stderr
    assert course.scores() == {"slow": 1}


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_full_disk_is_a_host_fault_and_loses_nothing(first, tmp_path, share):
    room = int(share * max(path.stat().st_size for path in first.out.rglob("*")))

    def fill():  # Python ignores SIGXFSZ, so a write past this fails as on a full disk.
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    course = new_course(tmp_path)
    failed = grader(*course.arguments, expect=3, preexec_fn=fill)
    assert "Traceback" not in failed.stderr
    grader(*course.arguments)
    assert results(course.out) == results(first.out)


def runs_under(process, depth):
    """The confined children: below the warm process, and with several jobs a worker too."""
    return [pid for pid, level in descendants(process.pid).items() if level == depth]


def is_training(pid):
    with contextlib.suppress(OSError):
        return int(Path(f"/proc/{pid}/stat").read_text().split()[13]) > 10
    return False


@pytest.mark.parametrize("victim", ["run", "warm process", "worker"])
def test_a_process_killed_from_outside_is_tried_again(tmp_path, victim):
    course = new_course(tmp_path, {"slow": SLOW})
    with course.start(jobs=2) as running:
        pid = wait_until(lambda: next(filter(is_training, runs_under(running, 3)), None))
        for _ in range(["run", "warm process", "worker"].index(victim)):
            pid = int(Path(f"/proc/{pid}/stat").read_text().split()[3])
        os.kill(pid, signal.SIGKILL)
        running.communicate()
    assert running.returncode == 0
    assert {case["status"] for case in results(course.out)["slow"]["cases"].values()} == {"passed"}


def test_a_lasting_host_fault_is_null_and_never_kept(tmp_path):
    course = new_course(tmp_path, {"slow": SLOW, "good": learner()})
    with course.start(jobs=1) as running:
        while running.poll() is None:
            for pid in filter(is_training, runs_under(running, 2)):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.01)
    assert running.returncode == 3
    assert course.scores() == {"good": 1, "slow": None}
    assert results(course.out)["slow"]["cases"]["mirror"]["status"] == "grader_error"
    assert "slow" not in (course.out / "grades.csv").read_text(encoding="utf-8")
    assert course.grade() == 2
    assert course.changes() == {"slow": ("", "1", "a fault of the grader was fixed")}


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("jobs", [1, 2])
def test_no_child_outlives_the_grader(tmp_path, jobs, stop):
    course = new_course(tmp_path, {"hangs": "while True: pass"})
    with course.start(jobs) as running:
        wait_until(lambda: any(map(is_training, runs_under(running, jobs + 1))))
        family = descendants(running.pid)
        scratch = {Path(os.readlink(f"/proc/{pid}/cwd")) for pid in runs_under(running, jobs + 1)}
        running.send_signal(stop)
    assert running.returncode == (130 if stop == signal.SIGINT else -stop)
    wait_until(lambda: not any(map(is_alive, family)), seconds=15)
    assert not any(folder.exists() for folder in scratch)


def test_a_killed_regrade_leaves_the_earlier_grading_whole(course):
    before = (course.out / "feedback/broken.html").read_bytes()
    write_class(course.students, {"broken": learner(), "twin": "while True: pass"})
    with course.start(jobs=1) as running:
        wait_until(lambda: list(course.out.glob(".*/feedback/broken.html")))
        running.kill()
    assert (course.out / "feedback/broken.html").read_bytes() == before
    assert course.scores()["broken"] == 0
    assert "Attempt 1 (counts): error" in grader("explain", course.out, "broken").stdout


def test_explain_shows_the_grounds_and_repeats_the_runs(first):
    shown = grader("explain", first.out, "FAIR", "--case", "mirror").stdout
    digest = results(first.out)["fair"]["digest"]
    for part in (digest, "rl_agent.py", "D.#.", "seed", "numpy", "Attempt 2"):
        assert part in shown
    assert shown.count("rerun: the same") == 2
    assert "'good'" in grader("explain", first.out, "goood", expect=2).stderr


def test_explain_notices_a_record_that_a_rerun_does_not_bear_out(course):
    with contextlib.closing(sqlite3.connect(course.out / "runs.sqlite")) as store, store:
        for key, text in store.execute("SELECT * FROM records").fetchall():
            changed = json.dumps(json.loads(text) | {"steps": 1})
            store.execute("UPDATE records SET record = ? WHERE key = ?", (changed, key))
    done = grader("explain", course.out, "good", "--assignment", course.assignment, expect=1)
    assert "DIFFERENT" in done.stdout

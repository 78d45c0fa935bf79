"""The step clock, seeding, and the promise that a grade does not depend on the load."""

import sys

import pytest
from agents import learner
from harness import codes, grader, results, small_assignment, write_class

CLOCKS = {
    "time": ("import time; now = time.time", "now()"),
    "from-import": ("from time import perf_counter", "perf_counter()"),
    "nanoseconds": ("import time", "time.monotonic_ns() / 1e9"),
    "process-time": ("import time", "time.process_time()"),
    "attribute": ("import time\nclass Timer: clock = time.time", "Timer().clock()"),
    "datetime": ("from datetime import datetime", "datetime.now().timestamp()"),
    "timeit": ("import timeit", "timeit.default_timer()"),
}
RANDOM = """
import os, secrets, time, uuid, numpy as np
random.seed(); np.random.seed()
drawn = hash((
    random.random(), random.Random().random(), random.SystemRandom().random(), os.urandom(8),
    secrets.token_hex(), uuid.uuid4().int, np.random.rand(), np.random.default_rng().random(),
    np.random.RandomState().rand(), time.time(), tuple({"a", "b", "c", "d"}),
))
"""


def to_the_clock(top, reading, seconds=19, **parts):
    condition = f"{reading} - start < {seconds}"
    return learner(top=top, before=f"start = {reading}", condition=condition, **parts)


SOURCES = {
    **{name: to_the_clock(*clock) for name, clock in CLOCKS.items()},
    "random": learner(top=RANDOM, condition="steps < 8000 + drawn % 9973"),
    "sleeps": to_the_clock("import time", "time.time()", each_step="time.sleep(0.0016)"),
    "counts": learner(top="import time", condition="time.time() and steps < 70_001"),
    "late": to_the_clock("import time", "time.time()", seconds=25),
}


@pytest.fixture(scope="module")
def gradings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clock")
    arguments = small_assignment(folder / "a"), write_class(folder / "class", SOURCES)
    grader("grade", *arguments, "--out", folder / "1", "--jobs", 1, python=sys.executable)
    grader("grade", *arguments, "--out", folder / "4", "--jobs", 4)
    grader(
        "check", arguments[0], arguments[1] / "random", "--no-practice", "--out", folder / "check"
    )
    return results(folder / "1"), results(folder / "4"), results(folder / "check")


def test_one_job_and_four_give_identical_results(gradings):
    assert gradings[0] == gradings[1]


def test_check_and_grade_agree_on_a_public_case(gradings):
    assert gradings[2]["random"]["cases"] == {"classic": gradings[0]["random"]["cases"]["classic"]}


@pytest.mark.parametrize("student", CLOCKS)
def test_nineteen_seconds_are_47500_steps(gradings, student):
    case = gradings[0][student]["cases"]["mirror"]
    assert case["steps"] == pytest.approx(47_500, rel=0.005)
    assert (case["status"], case["attempts"], case["may_vary"]) == ("passed", 1, False)
    assert codes(case) == []


def test_each_case_has_its_own_random_numbers(gradings):
    cases = gradings[0]["random"]["cases"]
    assert cases["classic"]["steps"] != cases["mirror"]["steps"]


def test_sleeping_only_advances_the_clock(gradings):
    assert gradings[0]["sleeps"]["cases"]["mirror"]["steps"] == pytest.approx(9500, rel=0.005)


def test_an_agent_that_counts_is_not_cut_short_or_blamed(gradings):
    case = gradings[0]["counts"]["cases"]["mirror"]
    assert (case["steps"], case["status"], codes(case)) == (70_001, "passed", [])


def test_a_deadline_past_the_limit_is_a_finding(gradings):
    case = gradings[0]["late"]["cases"]["mirror"]
    assert (case["status"], codes(case)) == ("passed", ["deadline-past-limit"])


def test_the_second_attempt_has_eight_times_the_steps_and_the_better_counts(tmp_path):
    source = to_the_clock("import time", "time.time()", 1, after="if steps < 3000: policy = {}")
    write_class(tmp_path, {"one": source})
    grader(
        "check",
        "--no-practice",
        small_assignment(tmp_path / "a"),
        tmp_path / "one",
        "--out",
        tmp_path / "out",
    )
    case = results(tmp_path / "out")["one"]["cases"]["classic"]
    assert (case["attempt"], case["attempts"]) == (2, 2)
    assert case["steps"] == pytest.approx(20_000, rel=0.03)


def test_the_clock_follows_a_slow_agents_cpu_time(tmp_path):
    slow = "if steps > 8000: sum(range(400_000))"  # By steps alone, this would take minutes.
    write_class(tmp_path, {"one": to_the_clock("import time", "time.time()", 1.5, each_step=slow)})
    assignment = small_assignment(tmp_path / "a", seconds=1.6)
    grader("check", "--no-practice", assignment, tmp_path / "one", "--out", tmp_path / "out")
    assert results(tmp_path / "out")["one"]["cases"]["classic"]["may_vary"]


def test_the_real_clock_can_be_asked_for(tmp_path):
    source = learner(before="import time; assert time.time() > 1.75e9")
    write_class(tmp_path, {"one": source})
    grader("check", "--no-practice", small_assignment(tmp_path / "a"), tmp_path / "one", expect=1)
    grader(
        "check",
        "--no-practice",
        small_assignment(tmp_path / "b", top='clock = "real"'),
        tmp_path / "one",
    )

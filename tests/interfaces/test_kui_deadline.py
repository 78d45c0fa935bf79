"""kui-rl: a deadline past the time limit is named."""

import harness
import pytest
from edits import codes, edited, run, written
from kui_learners import EPISODIC, on

from grader.sandbox import trial

CLASSIC = f'[[maze]]\nname = "m"\nhidden = true\n{harness.CLASSIC}'


@pytest.mark.parametrize(("deadline", "late"), [(19.5, False), (20.7, True), (29.5, True)])
def test_a_deadline_past_the_limit_is_named_with_its_time(deadline, late):
    record = on(
        "classic", edited(EPISODIC, ("episodes < 250", f"time.time() - began < {deadline}"))
    )
    assert codes(record) == ["deadline-past-limit"] * late
    assert all(f"about {deadline} s" in finding.detail for finding in record.findings)


def test_a_run_that_is_stopped_before_its_deadline_is_not_called_an_endless_loop(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(trial, "GRACE_SECONDS", 0.3)
    assignment, (case,) = written(tmp_path, "kui-rl", f"limits.seconds = 0.2\n{CLASSIC}")
    source = edited(
        EPISODIC,
        ("episodes < 250", "time.time() - began < 9.5"),
        ("row = q[state]", "row = q[state]; sum(range(300))"),
    )
    record = run(assignment, case, source)
    assert record.failure.status == "timeout" and "deadline" in record.failure.hint


def test_counting_episodes_while_reading_the_clock_is_no_deadline():
    source = edited(EPISODIC, ("episodes < 250", "time.time() >= began and episodes < 9000"))
    assert codes(on("classic", source)) == []

"""The grader's own overhead on the shipped `kui-rl` assignment, against otter-grader and pytest."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from processes import usage
from timing import JOBS, Row, both_times, command, side_by_side, start

TRIVIAL = """# student {number}
class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env

    def learn_policy(self):
        return {{state: {number} % 4 for state in self.env.get_states()}}
"""
OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name = "q1"

@test_case(points=1)
def test_it_has_an_agent(RLAgent):
    assert hasattr(RLAgent, "learn_policy")
"""


def trivial_class(folder, students):
    """No two are alike, so that no run is shared."""
    folder.mkdir()
    for number in range(students):
        (folder / f"student-{number:04}.py").write_text(TRIVIAL.format(number=number))
    return folder


def check(scratch):
    (scratch / "rl_agent.py").write_text(TRIVIAL.format(number=0))
    (scratch / "test_one.py").write_text("import numpy\ndef test_one(): assert numpy.pi > 3\n")
    times = side_by_side(
        lambda: command("grader", "check", "kui-rl", "rl_agent.py", expect=(1,), cwd=scratch),
        lambda: command("pytest", "-q", "test_one.py", cwd=scratch),
        repeats=11,
    )
    yield Row("`grader check` of a trivial agent, against pytest", *times)


def otter_each(folder, jobs):
    """The processor time for each submission, with `jobs` of them graded at once."""

    def run(student):
        out = folder / f"out-{jobs}-{student.stem}"
        out.mkdir()
        command("otter", "run", "-a", folder / "autograder.zip", "-o", out, student, cwd=out)
        assert json.loads((out / "results.json").read_text())["tests"][-1]["score"] == 1

    students = sorted(trivial_class(folder / f"class-{jobs}", 2 * jobs).iterdir())
    with ThreadPoolExecutor(jobs) as pool:
        return both_times(lambda: list(pool.map(run, students)))[1] / len(students)


def ours_each(folder, jobs):
    students = trivial_class(folder / f"class-{jobs}", 100)
    grade = "grade", "kui-rl", students, "--out", folder / f"out-{jobs}", "--jobs", jobs
    return both_times(lambda: command("grader", *grade))[1] / 100


def batch(scratch):
    otter = scratch / "otter"
    (otter / "tests").mkdir(parents=True)
    (otter / "tests/q1.py").write_text(OTTER_TEST)
    command("otter", "generate", cwd=otter)
    what = f"A trivial submission against otter-grader, {JOBS} jobs on both sides"
    yield Row(what, ours_each(scratch, JOBS), otter_each(otter, JOBS))


def scale(scratch):
    times, peak = [], 0
    for students in (3000, 300):
        folder = trivial_class(scratch / f"class-{students}", students)
        began = time.perf_counter()
        with start("grader", "grade", "kui-rl", folder, "--out", f"{folder}-out") as grader:
            while grader.poll() is None:
                peak = max(peak, (usage(grader.pid) or (0,))[0])
                time.sleep(0.05)
        assert grader.returncode == 0
        times.append(time.perf_counter() - began)
    what = f"One of 3,000 submissions against one of 300; the parent's peak is {peak:.0f} MB"
    yield Row(what, times[0] / 3000, times[1] / 300)

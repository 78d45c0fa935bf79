"""The grader's own overhead on the shipped `kui-rl` assignment, against otter-grader and pytest."""

import json
import shutil
import time

from processes import usage
from timing import JOBS, Row, command, seconds, side_by_side, start

from grader.assignment.loading import SHIPPED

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
    yield Row("`grader check` of a trivial agent, against pytest", *times, 0.5)


def otter_run(folder):
    (folder / "tests").mkdir(parents=True)
    (folder / "tests/q1.py").write_text(OTTER_TEST)
    (folder / "agent.py").write_text(TRIVIAL.format(number=0))
    command("otter", "generate", cwd=folder)
    run = "otter", "run", "--autograder", "autograder.zip", "agent.py"
    (median,) = side_by_side(lambda: command(*run, cwd=folder), repeats=3)
    assert json.loads((folder / "results.json").read_text())["tests"][-1]["score"] == 1
    return median


def batch(scratch):
    otter = otter_run(scratch / "otter")
    assignment = shutil.copytree(SHIPPED / "kui-rl", scratch / "assignment")
    grade = "grade", assignment, trivial_class(scratch / "class", 300), "--out", scratch / "out"
    first = seconds(lambda: command("grader", *grade))
    yield Row(f"A trivial submission among 300, {JOBS} jobs, against otter", first / 300, otter, 50)
    one_job = seconds(lambda: command("grader", *grade[:-1], scratch / "alone", "--jobs", 1))
    yield Row("The same with one job", one_job / 300, otter, 50)
    file = assignment / "assignment.toml"
    file.write_text(file.read_text().replace("hidden = true", "hidden = true\npoints = 2"))
    again = seconds(lambda: command("grader", *grade))
    rescored = json.loads((scratch / "out/results.json").read_text())["submissions"][0]["max_score"]
    yield Row(
        "Regrading 300 after a weight changes, against one otter run",
        again,
        otter,
        1,
        rescored == 10,
    )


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
    what = f"3,000 submissions against 300 (the parent's peak: {peak:.0f} MB of 500)"
    yield Row(what, *times, 1 / 11, peak < 500)

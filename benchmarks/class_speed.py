"""A class of realistic `kui-rl` agents, against a fresh process for each maze on the real clock.

The baseline steps our stand-alone `kuimaze2` and `kuimaze` in process, with no confinement and
no reports. Both sides get the shipped assignment's five hidden mazes and the same job count.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import JOBS, SECRET, Row, command, seconds

from grader.assignment.cases import Cases
from grader.assignment.loading import SHIPPED, load
from grader.inside.imports import STUDENT_PACKAGES

FIXTURES = Path(__file__).parents[1] / "tests/fixtures/kui_rl"
EXAMPLES = SHIPPED / "kui-rl/examples"
TO_THE_CLOCK = (
    EXAMPLES / "good-to-the-clock",
    FIXTURES / "new-decays-by-time",
    FIXTURES / "new-sibling-modules",
    FIXTURES / "old-sandbox-leftovers",
)
TO_THE_CLOCK_AND_SPOILT = (EXAMPLES / "textbook", EXAMPLES / "good-old-api")
COUNTING = (
    FIXTURES / "new-counts-episodes",
    FIXTURES / "old-counts-steps",
    FIXTURES / "new-teleports",
)
COUNTING_AND_POOR = (EXAMPLES / "stops-too-early",)

BASELINE = """
import json, os, sys
import kuimaze, kuimaze2, rl_agent
rows, cells = json.loads(sys.argv[1])
answer, sys.stdout = sys.stdout, open(os.devnull, "w", encoding="utf-8")
if hasattr(rl_agent, "learn_policy"):
    colours = {".": [255] * 3, "#": [0] * 3, "S": [0, 0, 255], "G": [255, 0, 0], "D": [0, 255, 0]}
    image = [[colours[symbol] for symbol in row] for row in rows]
    policy = rl_agent.learn_policy(kuimaze.HardMaze(image, probs=[0.8, 0.1, 0.1, 0]))
    policy = {(key[1], key[0]): action for key, action in policy.items()}
else:
    slip = dict(forward=0.8, left=0.1, right=0.1, backward=0)
    env = kuimaze2.RLProblem(kuimaze2.Map.from_string("\\n".join(rows)), slip)
    policy = rl_agent.RLAgent(env, 0.99, 0.1).learn_policy()
    policy = {tuple(key): action for key, action in policy.items()}
print([int(policy.get(tuple(cell), -1)) for cell in cells], file=answer)
"""


def baseline(student, case):
    """Whether the agent earns full marks there."""
    done = subprocess.run(
        [sys.executable, "-B", "-c", BASELINE, json.dumps([case.maze.rows, case.maze.cells])],
        cwd=student,
        env=os.environ | {"PYTHONPATH": STUDENT_PACKAGES},
        capture_output=True,
        check=True,
    )
    return case.yardstick.quality(json.loads(done.stdout)) >= 0.9


def write_class(folder):
    """Ten agents: six train to the clock, and three are poor."""
    for student in (*TO_THE_CLOCK, *TO_THE_CLOCK_AND_SPOILT, *COUNTING, *COUNTING_AND_POOR):
        agent = shutil.copytree(student, folder / student.name) / "rl_agent.py"
        if student in TO_THE_CLOCK_AND_SPOILT:
            agent.write_text(agent.read_text(encoding="utf-8").replace("max(", "min("), "utf-8")
    return sorted(folder.iterdir())


def real_class(scratch):
    head, *tables = re.split(r"(?=\[\[maze]])", (SHIPPED / "kui-rl/assignment.toml").read_text())
    hidden = [table for table in tables if "hidden = true" in table]
    (scratch / "assignment.toml").write_text("".join([head, *hidden]))
    students = write_class(scratch / "class")
    ours = seconds(
        lambda: command("grader", "grade", scratch, "class", "--out", "out", cwd=scratch)
    )

    cases = Cases(load(str(scratch)), SECRET.encode()).all()
    runs, passed = [(student, case) for student in students for case in cases], []
    with ThreadPoolExecutor(JOBS) as pool:
        peer = seconds(lambda: passed.extend(pool.map(baseline, *zip(*runs, strict=True))))

    graded = json.loads((scratch / "out/results.json").read_text())["submissions"]
    here = {(s["id"], c["name"]) for s in graded for c in s["cases"] if c["status"] == "passed"}
    there = {(s.name, case.name) for (s, case), full in zip(runs, passed, strict=True) if full}
    names = {student.name for student in students}
    perfect_there = {name for name in names if all((name, c.name) in there for c in cases)}
    kept = {name for name in perfect_there if all((name, c.name) in here for c in cases)}
    what = (
        f"A class of {len(students)} (full marks for {len(kept)} of the {len(perfect_there)} "
        "that earn them in the baseline)"
    )
    yield Row(what, ours, peer, 6, kept == perfect_there)

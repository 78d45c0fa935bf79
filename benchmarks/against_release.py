"""Times seven jobs with this checkout and with a release, side by side, in about five minutes.

    python benchmarks/against_release.py RELEASE [ROW ...]

RELEASE is a checkout of version 0.1.0 that is installed in its own `.venv`. Each time is the wall
time of a whole command, with one job for each core, so leave the machine otherwise idle.
"""

import contextlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the learners alone as in the grader.

import large_plan
from timing import JOBS, SCRIPTS, SECRET, both_times, shown, start

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.inside import shortcuts
from reference.sampling import Sampler

STYLES = Path(__file__).with_name("learners") / "public-styles"
CLASS_SIZE = 70
SLIP = "slip = { forward = 0.8, left = 0.1, right = 0.1 }"
PATIENCE_SECONDS = 12
"""How long a search for a maze is waited for."""
PART = '[[part]]\nname = "control"\nfile = "agent.py"\nalgorithm = "q-learning"\n'
ADAPTER = """def control(student, env, episodes, alpha, gamma, epsilon):
    return student.learn(env, episodes, alpha, gamma, epsilon)
"""
HANGS = "def learn(env, episodes, alpha, gamma, epsilon):\n    while True:\n        pass\n"


@dataclass(frozen=True)
class Grader:
    scripts: Path
    scratch: Path

    def run(self, *arguments, expect=(0,), timeout=None):
        """The command's seconds, or None if it was still running at the timeout."""
        process = start(self.scripts / "grader", *arguments, cwd=self.scratch)
        began = time.perf_counter()
        try:
            said, _ = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
            return None
        assert process.returncode in expect, said
        return time.perf_counter() - began

    def grade(self, assignment, folder):
        """The seconds, and the submissions of `results.json`. Nothing is kept from earlier."""
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        taken = self.run("grade", assignment, folder, "--out", out)
        return taken, json.loads((out / "results.json").read_bytes())["submissions"]


def row(what, now, released, target, met):
    print(f"| {what} | {now} | {released} | {target} | {'yes' if met else '**no**'} |", flush=True)


def q_learners(correct):
    labels = json.loads((STYLES / "labels.json").read_text())
    return [
        (STYLES / name / "agent.py").read_text()
        for name, label in labels.items()
        if name.startswith("q-learning/") and label["correct"] == correct
    ]


def write_class(folder, sources):
    """No two files are alike, so that no run is shared."""
    folder.mkdir()
    for number, source in enumerate(sources):
        (folder / f"student-{number:03}.py").write_text(f"{source}\n# Student {number}\n")
    return folder


class BareEnv:
    """The least that can be stepped, so that nearly all the time is the learner's own."""

    def __init__(self, model, max_steps):
        self.observation_space = SimpleNamespace(n=model.n_states)
        self.action_space = SimpleNamespace(
            n=model.n_actions, sample=lambda: int(random.random() * model.n_actions)
        )
        self._sampler, self._max_steps = Sampler(model, random.random), max_steps

    def reset(self):
        self._state, self._left = self._sampler.reset(), self._max_steps
        return self._state, {}

    def step(self, action):
        self._state, reward, terminated = self._sampler.step(self._state, action)
        self._left -= 1
        return self._state, reward, terminated, self._left <= 0, {}


def train_alone(source, worlds):
    names = {}
    exec(source, names)
    with contextlib.redirect_stdout(io.StringIO()):
        for model, given in worlds:
            env = BareEnv(model, given.max_steps)
            names["learn"](env, given.episodes, given.alpha, given.gamma, given.epsilon)


def alone(sources, prepare=None):
    cases = Cases(load("q-learning"), SECRET.encode()).all()
    worlds = [[(case.world.model, case.parameters) for case in cases]] * len(sources)
    with ProcessPoolExecutor(JOBS, initializer=prepare) as pool:
        list(pool.map(train_alone, sources, worlds))


def graded(grader, folder, assignment="q-learning"):
    _, submissions = grader.grade(assignment, folder)
    assert all(one["score"] == one["max_score"] for one in submissions)


def right_learners(now, released):
    styles = q_learners(correct=True)
    sources = styles * (CLASS_SIZE // len(styles))
    folder = write_class(now.scratch / "right", sources)
    works = [partial(alone, sources), partial(graded, now, folder)]
    works += [partial(graded, released, folder), partial(alone, sources, shortcuts.install)]
    for clock, (own, ours, theirs, helped) in zip(
        ("wall", "processor"), zip(*map(both_times, works), strict=True), strict=True
    ):
        what = f"{len(sources)} right Q-learners in {len(styles)} styles, {clock} time"
        row(what, shown(ours), shown(theirs), "half the release's", 2 * ours <= theirs)
        what = f"The same over the {shown(own)} that they take on a bare environment"
        row(what, f"{ours / own:.2f}", f"{theirs / own:.2f}", "1.6", ours <= 1.6 * own)
        what = f"The same over the {shown(helped)} that they take there with our numpy shortcuts"
        print(f"| {what} | {ours / helped:.2f} | | | |", flush=True)


def other_learners(now, released):
    """The same worlds through an adapter, and a learner so quick that our share must dominate."""
    shipped, adapted = load("q-learning").folder, now.scratch / "adapted"
    adapted.mkdir()
    (adapted / "adapter.py").write_text(ADAPTER)
    settings = (shipped / "assignment.toml").read_text().replace('interface = "q-learning"', "")
    (adapted / "assignment.toml").write_text(settings + PART)
    styles = q_learners(correct=True)
    quickest = (STYLES / "q-learning/w22/agent.py").read_text()
    classes = {
        "through an adapter": (styles * (CLASS_SIZE // len(styles)), adapted),
        "in the quickest style": ([quickest] * CLASS_SIZE, shipped),
    }
    for kind, (sources, assignment) in classes.items():
        folder = write_class(now.scratch / kind, sources)
        works = partial(alone, sources), partial(graded, now, folder, assignment)
        (_, own), (_, ours) = map(both_times, works)
        what = f"{len(sources)} right Q-learners {kind}: processor time over their {shown(own)}"
        row(what, f"{ours / own:.2f}", "", "1.6", ours <= 1.6 * own)


def demo(*graders):
    times = [
        grader.run("demo", "--out", tempfile.mkdtemp(dir=grader.scratch)) for grader in graders
    ]
    row("`grader demo`", *map(shown, times), "8 s", times[0] < 8)


def buggy_learners(now, released):
    sources = q_learners(correct=False) * 2
    folder = write_class(now.scratch / "buggy", sources)
    (ours, submissions), (theirs, _) = (one.grade("q-learning", folder) for one in (now, released))
    fixes = sum(bool(one.get("fix")) for one in submissions)
    what = f"{len(sources)} buggy Q-learners, of which {fixes} now get a fix"
    row(what, shown(ours), shown(theirs), "twice the release", ours <= 2 * theirs)


def hang(now, released):
    folder = write_class(now.scratch / "hanging", [HANGS])
    (ours, (result,)), (theirs, _) = (one.grade("q-learning", folder) for one in (now, released))
    assert {case["status"] for case in result["cases"]} == {"timeout"}
    limit = load("q-learning").config.limits.seconds
    what = "A Q-learner that hangs before it touches its world"
    row(what, shown(ours), shown(theirs), f"one limit of {limit:g} s", ours < 2 * limit)


def write_assignment(folder, interface, case):
    folder.mkdir()
    head = f'title = "Large"\ninterface = "{interface}"\n[limits]\nseconds = 60\n'
    (folder / "assignment.toml").write_text(f'{head}[[maze]]\nname = "large"\n{SLIP}\n{case}')
    return folder


def generated_mazes(*graders):
    """The student hands in nothing that runs, so the time is that of the search."""
    folder = write_class(graders[0].scratch / "empty", [""])
    for side in (35, 100):
        case = f"hidden = true\ngenerate = {{ height = {side}, width = {side}, dangers = 2 }}"
        assignment = write_assignment(folder.with_name(f"drawn-{side}"), "kui-rl", case)
        times = [
            grader.run(
                *("grade", assignment, folder, "--out", tempfile.mkdtemp(dir=grader.scratch)),
                expect=(0, 2),
                timeout=PATIENCE_SECONDS,
            )
            for grader in graders
        ]
        cells = (shown(taken) if taken else f"over {PATIENCE_SECONDS} s" for taken in times)
        what = f"A {side}x{side} maze for `kui-rl`, or a refusal"
        row(what, *cells, "5 s", times[0] and times[0] < 5)


def plan(*graders):
    planner = next(iter(large_plan.PLANNERS.values()))
    own = large_plan.own_share(planner)
    times = [large_plan.whole_check(planner, scripts=one.scripts) - own for one in graders]
    what = f"`check` of `kui-mdp` at 100x100: processor time beyond the planner's {shown(own)}"
    row(what, *map(shown, times), "1 s", times[0] < 1)


ROWS = {
    "right": right_learners,
    "others": other_learners,
    "demo": demo,
    "buggy": buggy_learners,
    "hang": hang,
    "mazes": generated_mazes,
    "plan": plan,
}


def main(release, *names):
    if unknown := set(names) - set(ROWS):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from: {', '.join(ROWS)}.")
    print("| Work | Now | Released | Target | Met |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        installs = SCRIPTS, Path(release).resolve() / ".venv" / "bin"
        graders = [Grader(scripts, Path(scratch)) for scripts in installs]
        first = write_class(Path(scratch, "first"), q_learners(correct=True)[:1])
        for grader in graders:  # Python compiles each module on its first use.
            grader.grade("q-learning", first)
        for name in names or ROWS:
            ROWS[name](*graders)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)

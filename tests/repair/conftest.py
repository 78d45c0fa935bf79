"""Grades a program, with the search for a fix, in the real sandbox."""

from dataclasses import dataclass

import pytest
from harness import CLASSIC, MIRRORED, SECRET, write

from grader.assignment import materials
from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.batch.single import OnDisk
from grader.grading import disclosure, searching
from grader.grading.inline import Inline
from grader.grading.schedule import Examined, KeptInMemory, Scheduler

ADAPTER = """
def control(student, env, episodes, alpha, gamma, epsilon):
    return student.learn(env, episodes, alpha, gamma, epsilon)

def decay(student, env, episodes, alpha, gamma, epsilon):
    return student.learn(env, episodes, alpha, gamma, epsilon)

def returns(student, env, episodes, alpha, gamma, epsilon):
    return student.learn(env, episodes, alpha, gamma, epsilon)

def traces(student, env, episodes, alpha, gamma, epsilon, lam):
    return student.train(env, episodes, gamma, alpha, epsilon, lam)[0]

def dyna(student, env, episodes, alpha, gamma, epsilon, planning_steps):
    return student.learn(env, episodes, alpha, gamma, epsilon, planning_steps)

def planning(student, P, gamma):
    return student.solve(P, gamma)
"""
RATES = "episodes = 40, alpha = 0.2, gamma = 0.9, epsilon = 0.3"
PARTS = {
    "control": f'algorithm = "q-learning"\nparameters = {{ {RATES} }}',
    "decay": f'algorithm = "q-learning"\nparameters = {{ {RATES} }}\n'
    'schedules = { epsilon = "max(0.1, epsilon * 0.9 ** episode)" }',
    "returns": f'algorithm = "monte-carlo"\nparameters = {{ {RATES} }}',
    "traces": f'algorithm = "sarsa-lambda"\nparameters = {{ {RATES}, lam = 0.7 }}',
    "dyna": f'algorithm = "dyna-q"\nparameters = {{ {RATES}, planning_steps = 5 }}',
    "planning": 'algorithm = "value-iteration"\nweights = { policy = 0 }',
}


@dataclass
class Graded:
    assignment: object
    examined: Examined

    @property
    def result(self):
        return self.examined.result

    @property
    def students(self):
        done = self.examined
        return disclosure.for_student(self.assignment, done.result, done.cases, done.files).result

    @property
    def changed(self):
        return [line for line in self.result.fix.splitlines()[2:] if line[0] in "+-"]


@pytest.fixture(scope="session")
def grade(tmp_path_factory):
    """Runs and searches are kept from test to test."""
    kept = KeptInMemory()

    def grade(source, settings="", part="control", name="hw.py", starter="", public=True):
        folder = tmp_path_factory.mktemp("repair")
        text = (
            f'title = "Test"\n{settings}\n[[part]]\nname = "{part}"\nfile = "hw.py"\n'
            f'{PARTS[part]}\n[[maze]]\nname = "public"\nhidden = {str(not public).lower()}\n'
            f"{CLASSIC}"
            f'[[maze]]\nname = "exam"\nhidden = true\n{MIRRORED}'
        )
        files = {"assignment.toml": text, "adapter.py": ADAPTER, "starter/hw.py": starter}
        assignment = load(str(write(folder / "course", files)))
        data = source if isinstance(source, bytes) else source.encode()
        handed_in = OnDisk(write(folder / "ann", {name: data}), materials.expected(assignment))
        cases = Cases(assignment, SECRET.encode()).all()
        scheduler = Scheduler(assignment, cases, Inline(assignment), kept, must_confine=False)
        return Graded(assignment, *scheduler.examine([handed_in]))

    return grade


@pytest.fixture
def searches(monkeypatch):
    """Each search that is made."""
    made, run = [], searching.run
    monkeypatch.setattr(searching, "run", lambda search: made.append(search) or run(search))
    return made

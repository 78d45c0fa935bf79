"""How little of a hidden maze a submission can carry out."""

import math
import random

import pytest
from harness import SECRET, small_assignment, write
from shown import STEP, outputs

from grader.assignment.cases import Cases
from grader.assignment.loading import load, shipped_names
from grader.batch import single
from grader.core.records import Failure, Finding, Frame, Line, Record
from grader.core.student import Student
from grader.findings import common, naming
from grader.grading import disclosure, scoring
from grader.reports.causes import causes
from grader.reports.pages import feedback_page

MOST_BITS = 11
"""What the manual promises for one hidden case of a shipped assignment."""

# It walks until it knows the maze, and writes a number that stands for it wherever it can.
SMUGGLER = """\
import random, zlib
from kuimaze2 import Action

class RLAgent:
    def __init__(self, env, gamma=0.99, alpha=0.1):
        self.env = env

    def learn_policy(self):
        env, start, ends = self.env, self.env.reset(), set()
        state = start
        for _ in range(3000):
            after, reward, done = env.step(env.sample_action())
            if done:
                ends.add((tuple(state), reward))
            state = env.reset() if done else after
        maze = repr((sorted(map(tuple, env.get_states())), tuple(start), sorted(ends)))
        code = zlib.crc32(maze.encode())
        for _ in range(code % 997):
            env.reset()
            env.step(Action.UP)
        print(maze)
        ENDING
"""
ENDINGS = {
    "crash": "LINES[code % 200]([KeyError, ValueError, OSError][code // 200 % 3](maze))\n"
    + "".join(f"def line{n}(error): raise error\n" for n in range(200))
    + "LINES = [globals()[f'line{n}'] for n in range(200)]\n",
    "policy": "random.seed(code)\n"
    "        return {one: random.choice(list(Action)) for one in env.get_states()}\n",
}
LINES = (Line(file="rl_agent.py", line=2),)
MAZES = ["G...\nD.#.\n...S", "...S\nD#..\nG...", "S...\n.#.D\n...G", "G...\nD#..\n...S"]


@pytest.mark.parametrize(("ending", "most"), [("crash", 1), ("policy", 2)])
def test_a_smuggler_gets_the_same_feedback_whatever_the_maze(tmp_path, capsys, ending, most):
    work = write(tmp_path / "work", {"rl_agent.py": SMUGGLER.replace("ENDING\n", ENDINGS[ending])})
    path = small_assignment(tmp_path / "course") / "assignment.toml"
    text, students, staffs = path.read_text(), set(), set()
    for maze in MAZES:
        path.write_text(text.replace(MAZES[0], maze))
        assignment = load(str(path))
        cases = Cases(assignment, SECRET.encode()).all()
        session = single.Session(assignment, work)
        hidden = session.examine(cases).result.cases[1]
        staffs.add((hidden.steps, hidden.reason, hidden.quality))
        students.add(tuple(outputs(session.view(cases), cases, capsys).values()))
    assert len(staffs) == len(MAZES)  # Each maze was written into its run.
    assert len(students) <= most  # The mistake that a failed run makes may be named.


def known_mistakes():
    assert all(part.interface for name in shipped_names() for part in load(name).parts)
    return list(naming._BY_KEY.values())


def any_record(rng, mistakes):
    """Everything that a run can steer, at random."""
    number = rng.randrange(1, 10**6)
    noise = {"steps": number, "output": str(number), "may_vary": rng.random() < 0.5}
    if rng.random() < 0.1:
        frame = Frame(file="rl_agent.py", line=number, first_line=number, source=(str(number),))
        status = rng.choice(["error", "timeout", "memory", "invalid"])
        failure = Failure(status=status, reason=str(number), hint=str(number), frames=(frame,))
        return Record(failure=failure, **noise)
    named = [Finding(code=one.code, wording=one.key) for one in rng.sample(mistakes, 2)]
    findings = [*named, Finding(code=f"own-{number}", message=str(number))]
    private = {"detail": str(number), "subject": str(number), "check": str(number)}
    private |= {"lines": LINES, "step": STEP.model_copy(update={"public": False, "step": number})}
    chosen = (one.model_copy(update=private) for one in rng.sample(findings, rng.randrange(4)))
    return Record(quality=rng.uniform(0.65, 0.91), findings=tuple(chosen), **noise)


@pytest.mark.parametrize("public_crashes", [False, True])
def test_no_run_can_choose_among_more_views_than_the_manual_says(classroom, public_crashes):
    rng, mistakes = random.Random(0), [one for one in known_mistakes() if not one.detail]
    mistakes = [one for one in mistakes if one.code != naming.SEVERAL]
    public, seen = classroom.record(0.1, findings=(common.NO_DISCOUNT.found(),)), set()
    if public_crashes:  # The search for lines is made, but no public run has a finding.
        public = Record(failure=Failure(status="error", reason="It crashed."))
    for _ in range(2 * 2**MOST_BITS):
        view = classroom.view(public, any_record(rng, mistakes))
        hidden = view.cases[1]
        assert hidden.case is None and hidden.record is None
        seen.add((view.result.model_dump_json(), hidden.failure, view.parts[0].points))
    assert 100 < len(seen) <= outcomes(points=1, cases=1) <= 2**MOST_BITS


def outcomes(points, cases):
    """The manual's count of the pages among which the run on one hidden case can choose."""
    return (100 * points + 1) * (cases + 1) + len(known_mistakes()) + 16


@pytest.mark.parametrize("name", shipped_names())
def test_the_shipped_assignments_keep_to_the_bound(name):
    for part in load(name).parts:
        points = [part.points(table) for table in part.mazes if table.hidden]
        assert math.log2(outcomes(max(points), len(points))) <= MOST_BITS


@pytest.fixture(scope="module")
def three_hidden(tmp_path_factory, classroom):
    """Gives the student's view of a passed public case and these three hidden records."""
    tables = "".join(
        f'[[maze]]\nname = "{n}"\nhidden = true\nlayout = """\n{MAZES[n]}"""\n' for n in (1, 2)
    )
    assignment = load(str(small_assignment(tmp_path_factory.mktemp("three"), tables=tables)))
    cases = Cases(assignment, b"secret").all()

    def view(*records):
        attempts = [[one] for one in (classroom.record(), *records)]
        scored = scoring.score_cases(assignment, cases, attempts)
        result = scoring.score_submission(Student("a"), scored, "", ())
        return disclosure.for_student(assignment, result, scored)

    return view


def test_partial_points_are_shown_only_as_their_sum(three_hidden):
    one, other = (
        three_hidden(*(Record(quality=quality) for quality in qualities))
        for qualities in ((0.72, 0.88, 1), (0.8101, 0.79, 0.95))
    )
    assert feedback_page(one) == feedback_page(other)
    assert [case.points for case in one.result.cases] == [0, 0.5, 0.5, 1]


def test_a_hidden_mistake_is_named_if_it_costs_a_whole_case_or_shows_twice(three_hidden):
    def told(*qualities):
        records = (Record(quality=q, findings=(common.SIGN_ERROR.found(),)) for q in qualities)
        return [cause.finding.code for cause in causes(three_hidden(*records))]

    assert told(0.8, 1, 1) == ["unexplained"]
    assert told(0.8, 0.85, 1) == told(0.1, 1, 1) == ["sign-error"]


def test_a_step_from_a_public_probe_is_shown_for_a_hidden_case(three_hidden):
    shown = {"lines": LINES, "step": STEP}
    finding = common.SIGN_ERROR.found(detail="private").model_copy(update=shown)
    good = Record(quality=1)
    (cause,) = causes(three_hidden(Record(quality=0.8, findings=(finding,)), good, good))
    assert (cause.finding.lines, cause.finding.step, cause.finding.detail) == (LINES, STEP, "")

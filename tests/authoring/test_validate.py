from xml.etree import ElementTree

import pytest
from harness import KUI_SOLUTION, grader, small_assignment, write

from grader.assignment import materials
from grader.assignment.loading import load
from grader.authoring import preview
from grader.authoring.luck import CASE_RATE, SECOND_LOOK, Tally
from grader.authoring.validation import Validation, open_cases
from grader.core.errors import UsageError
from grader.grading.inline import Inline

# Optimal on the 4x3 world and on its mirror image, with no learning, so that runs are quick.
RIGHT = """
def learn_policy(env):
    mirrored = env.reset()[0] == 3
    rows = ["1110", "0000", "0333"]
    if mirrored:
        rows = [row[::-1].translate({49: 51, 51: 49}) for row in rows]
    return {(x, y): int(rows[y][x]) for x, y in ((s.x, s.y) for s in env.get_all_states())}
"""
WRONG = "def learn_policy(env):\n    return {(s.x, s.y): 2 for s in env.get_all_states()}\n"


def sometimes_wrong(chance):
    """With two attempts, it falls short with the square of this chance."""
    return (
        f"import random\n{RIGHT}\nright = learn_policy\n{WRONG}\n"
        f"if random.random() >= {chance}:\n    learn_policy = right\n"
    )


def course(folder, solution=RIGHT, textbook=RIGHT, starter=WRONG, bug=WRONG, **options):
    files = {
        "solution/rl_agent.py": solution,
        "starter/rl_agent.py": starter,
        "examples/textbook.py": textbook,
        "examples/bug.py": bug,
        "examples/hangs.py": "while True: pass",
        "examples.toml": '[bug]\nscore = "less"\n[hangs]\nscore = "none"\nstatus = "timeout"',
    }
    return write(small_assignment(folder, **options), files)


@pytest.fixture(scope="module")
def executor():
    with Inline(load("kui-rl")) as inline:
        yield inline


@pytest.fixture
def validation(tmp_path, executor, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "fixed")

    def make(seeds=3, **options):
        assignment = load(str(course(tmp_path, **options)))
        return Validation(assignment, open_cases(assignment)[0], executor, seeds)

    return make


def test_a_fair_assignment_passes_and_a_log_gets_no_hidden_maze(tmp_path):
    done = grader("validate", course(tmp_path), "--jobs", 2, "--junit", tmp_path / "j.xml")
    assert done.stdout.count("0.0% (0 of 20 runs; at most 13.9%") == 2
    assert ". . . G" in done.stdout and "G . . ." not in done.stdout
    assert "hangs only runs out of time" in done.stdout
    counts = ElementTree.parse(tmp_path / "j.xml").getroot().attrib
    assert (counts["tests"], counts["failures"]) == ("5", "0")


def test_an_unfair_one_exits_with_1_and_hidden_mazes_are_shown_on_request(tmp_path):
    folder = course(tmp_path, starter=RIGHT)
    done = grader("validate", folder, "--seeds", 1, "--jobs", 1, "--show-hidden", expect=1)
    assert "UNFAIR  starter" in done.stdout and "G . . ." in done.stdout


def test_a_terminal_in_ci_is_a_log(monkeypatch):
    monkeypatch.setattr(preview.console, "is_terminal", lambda: True)
    monkeypatch.delenv("CI", raising=False)
    assert preview.is_private()
    monkeypatch.setenv("CI", "true")
    assert not preview.is_private()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('layout = "S.#G"', "no goal can be reached"),
        ('layout = "S..G"\nrewards = { step = 0.1 }', "diverge"),
        ('layout = "S..G"', "always chooses right"),
    ],
)
def test_a_meaningless_maze_is_refused(tmp_path, keys, cause):
    folder = small_assignment(tmp_path, tables=f'[[maze]]\nname = "x"\npoints = 1\n{keys}')
    with pytest.raises(UsageError, match=f"maze 'x'.*{cause}"):
        open_cases(load(str(folder)))


def test_a_recorded_secret_is_never_replaced_by_a_throw_away_one(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_SECRET", raising=False)
    assert open_cases(load(str(small_assignment(tmp_path))))[1]
    with pytest.raises(UsageError, match="no secret was found"):
        open_cases(load(str(write(tmp_path, {"secret.fingerprint": "0123"}))))


def test_a_wrong_solution_is_unfair_even_with_one_seed(validation):
    assert not validation(seeds=1, solution=WRONG).solution().holds


def test_a_textbook_learner_that_often_fails_is_unfair(validation):
    verdict = validation(seeds=10, textbook=sometimes_wrong(0.6)).textbook()
    assert not verdict.holds


def test_a_rare_miss_is_reported_but_fair(validation):
    verdict = validation(seeds=40, textbook=sometimes_wrong(0.14)).textbook()
    assert verdict.holds and "Short under" in verdict.lines[1]


def test_a_bug_that_earns_full_marks_is_unfair(validation):
    verdict = validation(bug=RIGHT).bugs()
    assert not verdict.holds and "bug earns full marks under 5 of 5" in verdict.lines[1]


def test_a_borrowed_example_may_be_right_on_an_easier_maze(tmp_path, executor, monkeypatch):
    lender = course(tmp_path / "lender", bug=RIGHT)
    monkeypatch.setattr(materials, "shipped_like", lambda assignment: [lender])
    assignment = load(str(small_assignment(tmp_path / "own")))
    validation = Validation(assignment, open_cases(assignment)[0], executor, 1)
    assert validation.bugs().holds and "5 of 5 seeds" in validation.bugs().lines[1]
    write(lender, {"examples.toml": '[bug]\nscore = "none"'})
    assert not validation.bugs().holds


def test_limits_need_headroom(validation):
    slow = f"{RIGHT}\nlearn_policy.slow = sum(range(10_000_000))"
    assert "limits.seconds" in validation(1, solution=slow, seconds=0.05).limits().lines[1]
    large = f"{RIGHT}\nimport numpy\nlearn_policy.room = numpy.empty(400 << 20, 'b')"
    assert "limits.memory_mb" in validation(1, solution=large).limits().lines[1]


def test_missing_parts_are_borrowed_from_the_shipped_assignment(tmp_path):
    assignment = load(str(write(small_assignment(tmp_path), {"starter/rl_agent.py": WRONG})))
    assert (materials.require(assignment, "solution") / "rl_agent.py").read_text() == KUI_SOLUTION
    assert materials.require(assignment, "starter") == tmp_path / "starter"


def test_the_statistics_match_hand_computed_values():
    # For 30 runs at 5%, the chance of 5 or more misses is 0.0156, and of 6 or more 0.0033.
    assert not Tally(5, SECOND_LOOK).exceeds(CASE_RATE)
    assert Tally(6, SECOND_LOOK).exceeds(CASE_RATE)
    assert Tally(0, 80).upper_bound == pytest.approx(1 - 0.05 ** (1 / 80))

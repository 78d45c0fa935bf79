import numpy as np
import pytest
from agents import learner
from harness import CLASSIC, grader, results, small_assignment, write, write_class
from PIL import Image

from grader.assignment.cases import Cases
from grader.assignment.loading import load
from grader.core.errors import UsageError

TOP = 'title = "T"\ninterface = "kui-rl"\n'
MAZE = '[[maze]]\nname = "m"\nhidden = true\n'


def cases(folder, text, secret=b"one"):
    write(folder, {"assignment.toml": text})
    return Cases(load(str(folder)), secret)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("title = ", "Invalid value"),
        (f'interface = "kui-rl"\n{MAZE}{CLASSIC}', "title: missing"),
        (TOP, "maze: missing"),
        (
            TOP.replace("kui-rl", "kui_rl") + MAZE + CLASSIC,
            "interface: 'kui_rl' is unknown. Did you",
        ),
        (
            f"{TOP}[limits]\nsecond = 3\n{MAZE}{CLASSIC}",
            "limits.second: unknown key. Did you mean 'se",
        ),
        (f"{TOP}[limits]\nseconds = 0\n{MAZE}{CLASSIC}", "limits.seconds: Input should be greater"),
        (
            f'{TOP}{MAZE}{CLASSIC}clock = "real"',
            "maze 'm': clock: unknown key. It belongs at the top",
        ),
        (
            f"{TOP}{MAZE}{CLASSIC}hiden = true",
            "maze 'm': hiden: unknown key. Did you mean 'hidden'",
        ),
        (
            TOP + MAZE + CLASSIC.replace("0.8", "0.7"),
            "maze 'm': slip: the probabilities sum to 0.9",
        ),
        (
            TOP + MAZE + CLASSIC.replace("left", "lfet"),
            "slip.lfet: unknown key. Did you mean 'left'",
        ),
        (TOP + MAZE + CLASSIC.replace(".#.D", ".#xD"), "maze 'm': layout: row 2, column 3"),
        (f'{TOP}{MAZE}{CLASSIC}file = "m.txt"', "give only one of layout and file"),
        (f'{TOP}{MAZE}file = "gone.txt"', "maze 'm': file: gone.txt"),
        (TOP + MAZE, "maze 'm': give one of"),
        (TOP + 2 * (MAZE + CLASSIC), "maze 'm': name: two mazes have it"),
        (f"{TOP}[parameters]\ngama = 1\n{MAZE}{CLASSIC}", "parameters.gama: unknown key. Did you"),
        (f"{TOP}[scoring]\nweights.qualty = 1\n{MAZE}{CLASSIC}", "scoring.weights.qualty: no such"),
        (f"{TOP}[scoring]\nfull_at = 0.5\n{MAZE}{CLASSIC}", "scoring: none_at (0.7) is above"),
        (f'{TOP}{MAZE}layout = "S.#G"', "no goal can be reached"),
        (f"{TOP}{MAZE}{CLASSIC}rewards.step = 0.1", "diverge"),
        (f'{TOP}{MAZE}layout = "S..G"', "a policy that always chooses right would earn points"),
        (f"{TOP}{MAZE}{CLASSIC}rewards.step = -2", "would earn points"),
        (f'{TOP}{MAZE}world = "cliff"', "needs a maze"),
    ],
)
def test_a_bad_file_is_named_with_its_key(tmp_path, text, words):
    with pytest.raises(UsageError) as raised:
        cases(tmp_path, text).all()
    assert str(raised.value).startswith(str(tmp_path / "assignment.toml"))
    assert words in str(raised.value)


def test_a_bad_assignment_gives_nobody_a_zero(tmp_path):
    assignment = small_assignment(tmp_path / "a", top="secnods = 3")
    students = write_class(tmp_path / "class", {"one": learner()})
    done = grader("grade", assignment, students, "--out", tmp_path / "out", expect=2)
    assert "assignment.toml: secnods" in done.stderr
    assert not (tmp_path / "out").exists()


def test_line_ends_and_a_bom_change_nothing(tmp_path):
    def windows(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    clean = cases(tmp_path / "clean", TOP + MAZE + CLASSIC).all()[0]
    assert cases(tmp_path / "a", windows(TOP + MAZE + CLASSIC)).all()[0].identity == clean.identity
    write(tmp_path / "b", {"m.txt": windows("\n. . . g \n. # . d\ns . . .\n\n")})
    by_file = f'{TOP}{MAZE}file = "m.txt"\n{CLASSIC.splitlines()[-1]}'
    assert cases(tmp_path / "b", by_file).all()[0].identity == clean.identity


def test_the_goals_colour_is_never_guessed(tmp_path):
    colours = {".": (255,) * 3, "#": (0,) * 3, "S": (0, 0, 255), "G": (0, 255, 0), "D": (255, 0, 0)}
    pixels = [[colours[cell] for cell in row] for row in ("...G", ".#.D", "S...")]
    Image.fromarray(np.array(pixels, np.uint8)).save(tmp_path / "m.png")
    text = f'{TOP}[[maze]]\nname = "m"\nfile = "m.png"\n'
    with pytest.raises(UsageError, match="goal_colour"):
        cases(tmp_path, text).all()
    assert cases(tmp_path, text + 'goal_colour = "green"').all()[0].maze.goals == ((0, 3),)
    assert cases(tmp_path, text + 'goal_colour = "red"').all()[0].maze.goals == ((1, 3),)


def test_hidden_mazes_follow_the_secret_and_practice_ones_do_not(tmp_path):
    text = f"{TOP}{MAZE}generate = {{ height = 6, width = 6 }}"
    one, again, two = (cases(tmp_path, text, secret) for secret in (b"one", b"one", b"two"))
    assert one.all()[0].maze == again.all()[0].maze != two.all()[0].maze
    assert one.named("practice-m").identity == two.named("practice-m").identity
    assert one.named("practice-m").maze != one.all()[0].maze


def test_check_runs_no_hidden_case(tmp_path):
    write_class(tmp_path, {"one": learner()})
    arguments = "check", small_assignment(tmp_path / "a"), tmp_path / "one"
    assert "practice-mirror" in grader(*arguments, "--case", "mirror", expect=2).stderr
    grader(*arguments, "--out", tmp_path / "out", env={"GRADER_SECRET": None})
    public, *others = results(tmp_path / "out")["one"]["cases"]
    assert public == "classic" and others[:2] == ["practice-mirror", "practice2-mirror"]
    assert "mirror" not in others


def test_an_assignment_can_allow_more_imports_but_not_ours(tmp_path):
    source = learner(before="import scipy.linalg, scipy.special; scipy.linalg.inv([[2.0]])")
    student = write_class(tmp_path, {"one": source}) / "one"
    allowing = small_assignment(tmp_path / "a", top='imports = ["scipy"]')
    grader("check", allowing, student, "--no-practice")
    ours = small_assignment(tmp_path / "b", top='imports = ["reference"]')
    assert "imports: 'reference'" in grader("check", ours, student, expect=2).stderr

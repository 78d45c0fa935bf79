import csv
import re
from pathlib import Path

from downloads import Upload, moodle_3
from harness import CLASSIC, KUI_SOLUTION, grader, write, write_class

from grader.assignment.loading import SHIPPED, load

STYLES = Path(__file__).parent / "fixtures" / "kui_rl"
STARTER = (SHIPPED / "kui-rl" / "starter" / "rl_agent.py").read_text(encoding="utf-8")
ORIGINAL = (STYLES / "new-learns-a-model" / "rl_agent.py").read_text(encoding="utf-8")


def compare(*arguments, **options):
    from grader.batch import similarity  # At the top, every worker would load matplotlib.

    return similarity.compare(*arguments, **options)


def disguised(source):
    """New names, comments, docstrings and spacing."""
    source = re.sub(r"\b(state|action|reward|values)\b", r"my_\1", source).replace(", ", " ,  ")
    return re.sub(r"(?m)^( *)(def .*:)$", r'\1\2  # <script>\n\1    """Mine."""', source)


def test_copies_are_found_and_the_starter_is_not_one(tmp_path):
    sources = {
        "author": ORIGINAL,
        "copier": disguised(ORIGINAL),
        "finder": disguised(KUI_SOLUTION),
        "idle-a": STARTER,
        "idle-b": STARTER + "\nEPISODES = 100\n",
        "empty": "",
        "binary": b"\xff\x00\xfe(",
    }
    students = write_class(tmp_path / "class", sources)
    write_class(students, {"lost": "x"}, entry="notes.txt")
    done = grader("similarity", "kui-rl", students, "--out", tmp_path)
    with open(tmp_path / "similarity.csv", encoding="utf-8-sig") as file:
        pairs = {(row["first"], row["second"]): row["similarity"] for row in csv.DictReader(file)}
    assert pairs == {("author", "copier"): "1.00", ("finder", "kui-rl/solution"): "1.00"}
    page = (tmp_path / "similarity.html").read_text(encoding="utf-8")
    assert "<mark>" in page and "&lt;script&gt;" in page and "<script>" not in page
    assert "lost was left out" in done.stdout and "`idle-a`, `idle-b`" in done.stdout


def test_right_answers_in_different_styles_are_not_alike():
    found = compare(load("kui-rl"), STYLES, threshold=0.6)
    assert found.compared > 10 and not found.pairs


def test_support_files_and_teammates_in_moodle_3_are_no_copies(tmp_path):
    part = '[[part]]\nname = "{0}"\ninterface = "q-learning"\nfile = "{0}.py"\n'
    settings = f'title = "Two"\n{part.format("a")}{part.format("b")}[[maze]]\nname = "m"\n{CLASSIC}'
    course = write(tmp_path / "course", {"assignment.toml": settings, "support/w.py": KUI_SOLUTION})
    teams = {1: "Red", 2: "Red", 3: "Blue", 4: "Green"}
    work = {
        "Red": {"b.py": ORIGINAL},
        "Blue": {"a.py": "", "b.py": ORIGINAL},
        "Green": {"a.py": ""},
    }
    people = [Upload(n, work[t] | {"w.py": KUI_SOLUTION}, group=t) for n, t in teams.items()]
    found = compare(load(str(course)), write(tmp_path / "class", moodle_3(people)), threshold=0.6)
    pairs = [(pair.first.name, pair.second.name) for pair in found.pairs]
    assert pairs == [("blue-student-three-5003", "red-student-one-5001")]

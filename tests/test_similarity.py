import csv
import re
from pathlib import Path

from harness import KUI_SOLUTION, grader, write_class

from grader.assignment.loading import SHIPPED, load
from grader.batch.similarity import compare

STYLES = Path(__file__).parent / "fixtures" / "kui_rl"
STARTER = (SHIPPED / "kui-rl" / "starter" / "rl_agent.py").read_text(encoding="utf-8")
ORIGINAL = (STYLES / "new-learns-a-model" / "rl_agent.py").read_text(encoding="utf-8")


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

"""One entry for each student, named after them: a Python file, a zip, a folder or a clone."""

import re

from grader.intake.student import Student
from grader.intake.systems.layout import Found
from grader.intake.tree import File, Folder, Node

# Notebooks and other archives cannot be graded, but their authors must be told so.
_WORK = re.compile(r"(.+?)\.(py|py\.txt|zip|ipynb|rar|7z|tgz|tar(\.\w+)?)", re.I | re.S)
_GRADED_CLASS = {"results.json", "grades.csv", "index.html"}


def read(entries: list[Node]) -> list[Found]:
    """A submission for each entry that is not a stray file or the output of an earlier run."""
    return [Found(Student(name), node) for node in entries if (name := _student_name(node))]


def _student_name(node: Node) -> str:
    if isinstance(node, Folder):
        is_output = {child.name for child in node.children()}.issuperset(_GRADED_CLASS)
        return "" if is_output else node.name
    if match := _WORK.fullmatch(node.name):
        return match[1]
    return "" if isinstance(node, File) else node.name

"""One entry for each student, named after them: a Python file, a zip, a folder or a clone."""

import re

from grader.core.errors import HostError
from grader.core.student import Student
from grader.intake.clutter import is_python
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
        return "" if _is_output(node) else node.name
    if match := _WORK.fullmatch(node.name):
        return match[1]
    return "" if isinstance(node, File) else node.name


def _is_output(folder: Folder) -> bool:
    try:
        names = {child.name for child in folder.children()}
    except HostError:  # loading this student will say so; the rest of the class goes on
        return False
    # The store is there from the first moment, so an interrupted grading is recognised too.
    is_ours = "runs.sqlite" in names or names.issuperset(_GRADED_CLASS)
    return is_ours and not any(map(is_python, names))

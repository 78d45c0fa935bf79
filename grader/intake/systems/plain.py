"""One entry for each student, named after them: a Python file, a zip, a folder or a clone."""

import re

from grader.core.errors import HostError, Refusal
from grader.core.student import LeftOut, Student
from grader.intake.clutter import is_notebook, is_python
from grader.intake.expected import Expected
from grader.intake.limits import MEGABYTE
from grader.intake.names import folded
from grader.intake.systems.layout import Found, Reading
from grader.intake.tree import File, Folder, Node

# Other archives than zips cannot be graded, but their authors must be told so.
_WORK = re.compile(r"(.+?)\.(pyw?|py\.txt|zip|ipynb|rar|7z|tgz|tar(\.\w+)?)", re.I | re.S)
_TEXT = re.compile(r"(?!readme)([^.]+)(\.txt)?", re.I)
_GRADED_CLASS = {"results.json", "grades.csv", "index.html"}


def read(entries: list[Node], expected: Expected) -> Reading:
    """A submission for each entry that holds work. Only this grader's output goes unmentioned."""
    entries = [node for node in entries if not _is_output(node)]
    taken = {folded(_owner(node)) for node in entries}
    exported = _exported_notebooks(entries, expected)
    found, left_out = [], []
    for node in entries:
        if node.name in expected.given and node.name not in expected.entries:
            left_out.append(LeftOut(node.name, "it is one of the assignment's own files"))
        elif node.name in exported:
            left_out.append(LeftOut(node.name, "the .py file of the same name was graded"))
        elif name := _owner(node) or _owner_of_text(node, taken, expected):
            found.append(Found(Student(name), node))
        else:
            left_out.append(LeftOut(node.name, "it is not a Python file, notebook, zip or folder"))
    return Reading(found, {node.name for node in entries}, left_out)


def text_of(node: Node) -> bytes:
    """The bytes of a small file, as evidence of what it is. Loading it reports any fault."""
    try:
        return node.read() if isinstance(node, File) and node.size <= MEGABYTE else b""
    except (HostError, Refusal):
        return b""


def _exported_notebooks(entries: list[Node], expected: Expected) -> set[str]:
    """`adams.ipynb` beside `adams.py` is the same student's. As in a folder, the module counts."""
    files = {node.name: node for node in entries if isinstance(node, File)}

    def is_exported(name: str) -> bool:
        module = files.get(name[: -len(".ipynb")] + ".py")
        code = text_of(module) if module else b""
        return bool(code) and not any(expected.is_untouched(e, code) for e in expected.entries)

    return set(filter(is_exported, filter(is_notebook, files)))


def _owner(node: Node) -> str:
    if not isinstance(node, Folder) and (match := _WORK.fullmatch(node.name)):
        return match[1]
    return "" if isinstance(node, File) else node.name


def _owner_of_text(node: Node, taken: set[str], expected: Expected) -> str:
    """`brown.txt` or `clark` is a hand-in if it defines what the starter does."""
    match = _TEXT.fullmatch(node.name)
    if match and folded(match[1]) not in taken and expected.is_attempt(text_of(node)):
        return match[1]
    return ""


def _is_output(node: Node) -> bool:
    try:
        names = {child.name for child in node.children()} if isinstance(node, Folder) else set()
    except HostError:  # loading this student will say so; the rest of the class goes on
        return False
    # The store is there from the first moment, so an interrupted grading is recognised too.
    is_ours = "runs.sqlite" in names or names.issuperset(_GRADED_CLASS)
    return is_ours and not any(map(is_python, names))

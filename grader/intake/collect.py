"""Find every student's submission in a class folder or a learning system's download."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from grader.core.errors import UsageError
from grader.intake.archive import open_download
from grader.intake.clutter import is_clutter, is_zip
from grader.intake.expected import Expected, Wanted
from grader.intake.handin import Handin
from grader.intake.ids import unique_ids
from grader.intake.names import printable
from grader.intake.systems import blackboard, brightspace, canvas, gradescope, moodle, plain
from grader.intake.systems.layout import Found
from grader.intake.tree import File, Folder, Node, on_disk

# Canvas comes last because its names are the easiest to match by accident.
_SYSTEMS = (gradescope.read, moodle.read, blackboard.read, brightspace.read, canvas.read)
_MOST_OUTER_FOLDERS = 3


def collect(path: Path, wanted: Wanted) -> list[Handin]:
    """One `Handin` for each student or group, sorted by id. No student's file is read yet."""
    expected = Expected.of(wanted)
    found = _submissions(_root(path, expected), expected)
    if not found:
        raise UsageError(f"{path} holds no submissions: no .py file, zip or folder for a student.")
    ids = unique_ids([(student.id, source.name) for student, source in found])
    handins = [
        Handin(replace(student, id=unique, name=printable(student.name)), source, expected)
        for unique, (student, source) in zip(ids, found, strict=True)
    ]
    return sorted(handins, key=lambda handin: handin.student.id)


def _root(path: Path, expected: Expected) -> Folder:
    root = on_disk(path)
    if isinstance(root, File):
        return open_download(path)
    if not isinstance(root, Folder):
        raise UsageError(f"{path} is neither a folder nor a zip.")
    match plain.read(_entries(root)):
        case [Found(source=File(name=name))] if is_zip(name):
            with suppress(UsageError):  # then it is one student's broken zip
                download = open_download(path / name)
                if any(student.system for student, _ in _submissions(download, expected)):
                    return download
    return root


def _entries(folder: Folder) -> list[Node]:
    wanted = (node for node in folder.children() if node.name != "..")
    return sorted((node for node in wanted if not is_clutter(node.name)), key=lambda n: n.name)


def _submissions(folder: Folder, expected: Expected, depth: int = 0) -> list[Found]:
    found = _read_layout(_entries(folder), expected)
    match found:
        case [Found(student, Folder() as only)] if not student.system:
            inside = _submissions(only, expected, depth + 1) if depth < _MOST_OUTER_FOLDERS else []
            if _is_class(inside, expected):
                return inside
    return found


def _read_layout(entries: list[Node], expected: Expected) -> list[Found]:
    """Use the first layout that explains at least half; the rest was added by hand."""
    for read in _SYSTEMS:
        reading = read(entries, expected)
        if reading.found:
            added = plain.read([node for node in entries if node.name not in reading.claimed])
            if len(added) <= len(reading.found):
                return reading.found + added
    return plain.read(entries)


def _is_class(found: list[Found], expected: Expected) -> bool:
    """Whether these, found in a lone folder, are students and not the parts of one's work."""
    if any(student.system for student, _ in found):
        return True
    if any(expected.entry_named(source.name) for _, source in found):
        return False
    return sum(_holds_work(source, expected) for _, source in found) > 1


def _holds_work(node: Node, expected: Expected, depth: int = 0) -> bool:
    if not isinstance(node, Folder):
        return depth == 0 or bool(expected.entry_named(node.name)) or is_zip(node.name)
    return depth <= _MOST_OUTER_FOLDERS and any(
        _holds_work(child, expected, depth + 1) for child in _entries(node)
    )

"""Take in one submission, the same way for `check` and for `grade`."""

import os
import posixpath
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from grader.core.errors import Refusal
from grader.core.phrases import listed, printable, quoted
from grader.intake.clutter import is_notebook, is_unusable, is_zip
from grader.intake.entry import Choice, Finder, as_module
from grader.intake.expected import Expected, shared_folders
from grader.intake.files import Files
from grader.intake.limits import MAX_BYTES, MEGABYTE
from grader.intake.names import UNPORTABLE, WINDOWS_DEVICE, folded, original_name
from grader.intake.survey import Survey
from grader.intake.tree import File, Folder, Link, Node, folder_of, on_disk

_LONGEST_NAME, _LONGEST_PATH = 255, 700  # bytes; macOS allows a whole path 1024


def read_submission(path: Path, expected: Expected) -> Files:
    """Read a file, folder or zip that should hold the entry files.

    Raises `Refusal` if the files are at fault, `HostError` if the disk is, and `UsageError`
    if there is nothing at `path`. One entry file is enough: the others get a note.
    """
    return take_in(on_disk(path), expected)


def take_in(source: Node, expected: Expected) -> Files:
    """`read_submission` for a node."""
    if isinstance(source, Link):
        raise Refusal(f"{quoted(source.name)} is a link. Hand in the files themselves.")
    if isinstance(source, File) and len(expected.entries) == 1 and _may_be_code(source.name):
        return _assemble(
            {expected.entries[0]: Choice(as_module(source), source.name, [], [], [])}, {}
        )
    survey = Survey(_root(source))
    choices, absences = _choose(Finder(survey, expected))
    return _assemble(choices, _neighbours(survey, choices), absences)


def _may_be_code(name: str) -> bool:
    return is_notebook(name) or not is_unusable(name)


def _root(source: Node) -> Folder | File:
    if isinstance(source, Folder) or (isinstance(source, File) and is_zip(source.name)):
        return source
    return folder_of("", [source])


def _choose(finder: Finder) -> tuple[dict[str, Choice], list[str]]:
    """The file for each entry that has one, and the reasons why the others have none."""
    choices, reasons = {}, []
    for entry in finder.expected.entries:
        try:
            choices[entry] = finder.find(entry)
        except Refusal as refusal:
            reasons.append(str(refusal))
    reasons = list(dict.fromkeys(reasons))
    if not choices:
        raise Refusal(" ".join(reasons))
    return choices, reasons


def _assemble(
    choices: dict[str, Choice], neighbours: dict[str, File], absences: Sequence[str] = ()
) -> Files:
    entries = {entry: choice.file for entry, choice in choices.items()}
    kept, left_out = _writable(neighbours | entries, entries)
    notes = [note for entry, choice in choices.items() for note in _notes(entry, choice)]
    if left_out:
        notes.append(f"Left out {listed(left_out)}: not every system can store such a name.")
    origins = {
        entry: printable(file.name)
        for entry, file in entries.items()
        if file.name != posixpath.basename(entry)
    }
    return Files(next(iter(choices)), _read(kept), (*notes, *absences), origins)


def _notes(entry: str, choice: Choice) -> Iterator[str]:
    """What the student should know about the choice of this file."""
    graded = f"Graded {quoted(choice.path)}"
    stem = posixpath.basename(entry).removesuffix(".py")
    if choice.file.name not in (f"{stem}.py", f"{stem}.ipynb"):
        name = (
            entry.removesuffix(".py") + ".ipynb" if choice.file.name.endswith(".ipynb") else entry
        )
        yield f"Graded {quoted(choice.file.name)} as {name}."
    if choice.starters:
        yield f"{graded}, because {listed(choice.starters)} is the starter, unchanged."
    if rivals := {*choice.namesakes, *choice.rivals} - set(choice.starters):
        yield f"{graded} and not {listed(rivals)}."
    if not choice.namesakes and "starter" in choice.path.lower().split("/"):
        yield f"{graded}, because there is no {entry} outside the starter folder."


def _neighbours(survey: Survey, choices: dict[str, Choice]) -> dict[str, File]:
    """What comes along with the entry files. Of two with one path, the first entry's counts."""
    taken = {choice.path for choice in choices.values()} | {
        path
        for choice in choices.values()
        for path in choice.namesakes
        if posixpath.dirname(path) == posixpath.dirname(choice.path)
    }
    neighbours: dict[str, File] = {}
    for entry, choice in reversed(choices.items()):
        depth = 1 + shared_folders(choice.path, entry)  # An entry in a package brings the package.
        folder, place = ("/".join([*one.split("/")[:-depth], ""]) for one in (choice.path, entry))
        beside = _restore_names(_below(survey, folder, taken))
        neighbours |= {place + path: file for path, file in beside.items()}
    return neighbours


def _below(survey: Survey, folder: str, taken: set[str]) -> dict[str, File]:
    """The other usable files in and below a folder, by path from there."""
    below = {
        path.removeprefix(folder): file
        for path, file in survey.files.items()
        if path.startswith(folder) and path not in taken and not is_unusable(path)
    }
    return {path: file for path, file in below.items() if not any(map(is_zip, path.split("/")))}


def _restore_names(files: dict[str, File]) -> dict[str, File]:
    """Make `helper-1.py` importable as `helper` again, unless that name has a rival."""
    claims = Counter(map(original_name, files))
    return {
        original_name(path) if claims[original_name(path)] == 1 else path: file
        for path, file in files.items()
    }


def _writable(files: dict[str, File], entries: Container[str]) -> tuple[dict[str, File], list[str]]:
    """Split off the paths that a disk may reject, or confuse with one that is kept."""
    kept: dict[str, File] = {}
    spellings: dict[str, str] = {}
    # Lower case first: of `Helper.py` and `helper.py`, the second is the likelier import.
    for path in sorted(files, key=lambda path: (path not in entries, path.swapcase())):
        if _is_storable(path) and _claim(path, spellings):
            kept[path] = files[path]
    return kept, [path for path in files if path not in kept]


def _is_storable(path: str) -> bool:
    return all(map(_is_storable_name, path.split("/"))) and len(path.encode()) <= _LONGEST_PATH


def _is_storable_name(name: str) -> bool:
    if UNPORTABLE.search(name) or name.endswith((".", " ")):
        return False
    return len(name.encode()) <= _LONGEST_NAME and not (
        os.name == "nt" and WINDOWS_DEVICE.match(name)
    )


def _claim(path: str, spellings: dict[str, str]) -> bool:
    """Record the path and its folders. False if one is taken in another spelling or kind."""
    folders = [path[: end + 1] for end, char in enumerate(path) if char == "/"]
    return all(
        spellings.setdefault(folded(name.rstrip("/")), name) == name for name in [*folders, path]
    )


def _read(files: dict[str, File]) -> dict[str, bytes]:
    if sum(file.size for file in files.values()) > MAX_BYTES:
        largest = max(files.values(), key=lambda file: file.size)
        raise Refusal(
            f"The submission is larger than the limit of {MAX_BYTES // MEGABYTE} MB. "
            f"Its largest file is {quoted(largest.name)}."
        )
    return {path: files[path].read() for path in sorted(files)}

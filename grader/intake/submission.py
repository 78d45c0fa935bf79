"""Take in one submission, the same way for `check` and for `grade`."""

import os
import posixpath
from collections import Counter
from pathlib import Path

from grader.core.errors import Refusal
from grader.intake.clutter import is_unusable, is_zip
from grader.intake.entry import find_entry
from grader.intake.files import Files
from grader.intake.limits import MAX_BYTES, MEGABYTE
from grader.intake.names import UNPORTABLE, WINDOWS_DEVICE, folded, listed, original_name, quoted
from grader.intake.survey import Survey
from grader.intake.tree import File, Folder, Link, Node, folder_of, on_disk

_LONGEST_NAME, _LONGEST_PATH = 255, 700  # bytes; macOS allows a whole path 1024


def read_submission(path: Path, entry: str) -> Files:
    """Read a file, folder or zip in which `entry` is the file that the interface expects.

    Raises `Refusal` if the files are at fault, `HostError` if the disk is, and `UsageError`
    if there is nothing at `path`.
    """
    return take_in(on_disk(path), entry)


def take_in(source: Node, entry: str) -> Files:
    """`read_submission` for a node."""
    if isinstance(source, Link):
        raise Refusal(f"{quoted(source.name)} is a link. Hand in the files themselves.")
    if isinstance(source, File) and not is_unusable(source.name):
        return Files(entry, _read({entry: source}), _renamed(source.name, entry))
    survey = Survey(_root(source))
    chosen, namesakes = find_entry(survey, entry)
    beside = _restore_names(_beside(survey, chosen, namesakes))
    kept, left_out = _writable({**beside, entry: survey.files[chosen]}, entry)
    notes = _renamed(posixpath.basename(chosen), entry) + _choices(chosen, namesakes, left_out)
    return Files(entry, _read(kept), notes)


def _root(source: Node) -> Folder | File:
    if isinstance(source, Folder) or (isinstance(source, File) and is_zip(source.name)):
        return source
    return folder_of("", [source])


def _renamed(name: str, entry: str) -> tuple[str, ...]:
    return () if name == entry else (f"Graded {quoted(name)} as {entry}.",)


def _choices(chosen: str, namesakes: list[str], left_out: list[str]) -> tuple[str, ...]:
    notes = []
    if namesakes:
        notes.append(f"Graded {quoted(chosen)} and not {listed(namesakes)}.")
    elif "starter" in chosen.lower().split("/"):
        notes.append(f"Graded {quoted(chosen)}, having found no agent outside the starter folder.")
    if left_out:
        notes.append(f"Left out {listed(left_out)}: not every system can store such a name.")
    return tuple(notes)


def _beside(survey: Survey, chosen: str, namesakes: list[str]) -> dict[str, File]:
    """The other usable files in and below the chosen file's folder, by path from there."""
    folder = chosen.removesuffix(posixpath.basename(chosen))
    copies = {path for path in namesakes if posixpath.dirname(path) == posixpath.dirname(chosen)}
    return {
        path.removeprefix(folder): file
        for path, file in survey.files.items()
        if path.startswith(folder) and path != chosen and path not in copies
        if not is_unusable(path)
    }


def _restore_names(files: dict[str, File]) -> dict[str, File]:
    """Make `helper-1.py` importable as `helper` again, unless that name has a rival."""
    claims = Counter(map(original_name, files))
    return {
        original_name(path) if claims[original_name(path)] == 1 else path: file
        for path, file in files.items()
    }


def _writable(files: dict[str, File], entry: str) -> tuple[dict[str, File], list[str]]:
    """Split off the paths that a disk may reject, or confuse with one that is kept."""
    kept: dict[str, File] = {}
    spellings: dict[str, str] = {}
    # Lower case first: of `Helper.py` and `helper.py`, the second is the likelier import.
    for path in sorted(files, key=lambda path: (path != entry, path.swapcase())):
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

"""A fix as whole lines of the student's files, and as a unified diff."""

import difflib
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from grader.inside.cells import as_written
from grader.intake.files import Files
from grader.repair.outcome import Hunk
from grader.repair.program.edits import Program
from grader.repair.program.source import encoding_of

_NO_NEWLINE = "\n\\ No newline at end of file\n"


def text_of(files: Files, name: str) -> str:
    data = files.contents[name]
    return data.decode(encoding_of(data))


def with_texts(files: Files, texts: dict[str, str]) -> Files:
    """Each file keeps its encoding."""
    data = {name: text.encode(encoding_of(files.contents[name])) for name, text in texts.items()}
    return replace(files, contents={**files.contents, **data})


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def hunks(program: Program) -> Iterator[Hunk]:
    for name in dict.fromkeys(edit.file for edit in program.edits):
        old, new = _lines(program.original.texts[name]), _lines(program.texts[name])
        matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
        for tag, start, end, first, last in matcher.get_opcodes():
            if tag != "equal":
                yield Hunk(file=name, start=start, end=end, text="".join(new[first:last]))


def patched(files: Files, given: Iterable[Hunk]) -> Files | None:
    """None if two of the hunks, which may come from different parts, change the same lines."""
    ordered = sorted(set(given), key=lambda one: (one.file, one.start, one.end, one.text))
    if any(a.file == b.file and a.end > b.start for a, b in pairwise(ordered)):
        return None
    lines = {one.file: _lines(text_of(files, one.file)) for one in ordered}
    for one in reversed(ordered):
        lines[one.file][one.start : one.end] = [one.text]
    return with_texts(files, {name: "".join(own) for name, own in lines.items()})


def diff(files: Files, fixed: Files) -> str:
    """A notebook has a section for each cell that changed."""
    sections = []
    for name in sorted(files.contents):
        if files.contents[name] != fixed.contents[name]:
            old, new = _sections(files, name), _sections(fixed, name)
            for title in old:
                lines = difflib.unified_diff(old[title], new[title], title, title)
                sections += [one if one[-1] in "\r\n" else one + _NO_NEWLINE for one in lines]
    return "".join(sections)


def _sections(files: Files, name: str) -> dict[str, list[str]]:
    if not (cells := files.cells(name)):
        return {name: _lines(text_of(files, name))}
    notebook = files.locate(name, cells[0].first).file
    return {
        f"{notebook}, cell {cell.number}": [as_written(line) + "\n" for line in cell.lines]
        for cell in cells
    }

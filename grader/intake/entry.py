"""Which of a submission's files is the one to grade."""

import posixpath
import re
from collections.abc import Mapping

from grader.core.errors import Refusal
from grader.intake.clutter import is_other_archive, is_python
from grader.intake.limits import MAX_BYTES, MAX_ZIP_NESTING
from grader.intake.names import listed, original_name, quoted
from grader.intake.survey import Survey
from grader.intake.tree import File

_NEVER_AN_AGENT = re.compile(
    r"(__init__|conftest|setup|(site|user)customize|tests?|test_.*|.*_test|example_.*)\.py", re.I
)


def is_named(name: str, entry: str) -> bool:
    """Whether a file name is the entry's, letter case and copy marks aside."""
    return original_name(name).lower() == entry.lower()


def find_entry(survey: Survey, entry: str) -> tuple[str, list[str]]:
    """The path of the file to grade, and those of its namesakes that were passed over."""
    candidates = _named_within_zips(survey, entry) or _lone_module(survey.files)
    if not candidates:
        in_view = list(survey.files)
        survey.open_set_aside()
        candidates = _named(survey.files, entry)
        if not candidates:
            raise _not_found(in_view, entry)
    best, *others = sorted(candidates, key=lambda path: (path.count("/"), _rank(path, entry)))
    if not all(_outranks(best, path, entry) or _is_twin(best, path, survey) for path in others):
        raise Refusal(f"Cannot tell which file is your {entry}: {listed(candidates)}. Keep one.")
    return best, others


def _named(files: Mapping[str, File], entry: str) -> list[str]:
    return [path for path in files if is_named(posixpath.basename(path), entry)]


def _named_within_zips(survey: Survey, entry: str) -> list[str]:
    nesting = 0
    while not (named := _named(survey.files, entry)) and survey.open_zips():
        nesting += 1
        if nesting > MAX_ZIP_NESTING:
            raise Refusal(f"The submission has zips nested more than {MAX_ZIP_NESTING} deep.")
    return named


def _lone_module(files: Mapping[str, File]) -> list[str]:
    modules = [
        path
        for path in files
        if is_python(path) and not _NEVER_AN_AGENT.fullmatch(posixpath.basename(path))
    ]
    return modules if len(modules) == 1 else []


def _rank(path: str, entry: str) -> int:
    """0 for the exact name, 1 for another letter case, 2 for a copy."""
    name = posixpath.basename(path)
    return (name != entry) + (name.lower() != entry.lower())


def _outranks(best: str, other: str, entry: str) -> bool:
    """A file beats a worse name beside it, and a name no better in a folder below it."""
    folder = best.removesuffix(posixpath.basename(best))
    if posixpath.dirname(best) == posixpath.dirname(other):
        return _rank(best, entry) < _rank(other, entry)
    return other.startswith(folder) and _rank(best, entry) <= _rank(other, entry)


def _is_twin(best: str, other: str, survey: Survey) -> bool:
    first, second = survey.files[best], survey.files[other]
    return (
        posixpath.dirname(best) == posixpath.dirname(other)
        and first.size == second.size <= MAX_BYTES // 100  # keeps a flood of copies cheap
        and first.read() == second.read()
    )


def _not_found(paths: list[str], entry: str) -> Refusal:
    if modules := list(filter(is_python, paths)):
        return Refusal(f"Found no {entry}. Give that name to the right one of {listed(modules)}.")
    if archive := next(filter(is_other_archive, paths), None):
        return Refusal(f"Cannot open {quoted(archive)}. Hand in a zip, or {entry} itself.")
    if paths:
        return Refusal(f"Found no {entry} or other Python file, only {listed(paths)}.")
    return Refusal(f"Found no {entry}: the submission has no files of its own.")

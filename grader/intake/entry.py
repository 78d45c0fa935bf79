"""Which of a submission's files is graded as each entry file."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.core.errors import Refusal
from grader.core.phrases import listed, quoted
from grader.intake.clutter import is_notebook, is_other_archive, is_python
from grader.intake.expected import Expected, shared_folders, stands_for
from grader.intake.limits import MAX_BYTES, MAX_ZIP_NESTING, MEGABYTE
from grader.intake.survey import Survey
from grader.intake.tree import File

_NEVER_AN_AGENT = re.compile(
    r"(__init__|conftest|setup|(site|user)customize|tests?|test_.*|.*_test|example_.*)\.py", re.I
)


class Choice(NamedTuple):
    """The file to grade, its path, and the paths of the namesakes that were passed over."""

    file: File
    path: str
    namesakes: list[str]
    starters: list[str]
    """The namesakes that are the starter, unchanged."""
    rivals: list[str]
    """Files of other names that look like another version of it."""


def as_module(file: File) -> File:
    """A notebook's code as a Python file of the same name. Any other file is returned as it is."""
    if not is_notebook(file.name):
        return file
    if file.size > MAX_BYTES:
        raise Refusal(
            f"{quoted(file.name)} is larger than the limit of {MAX_BYTES // MEGABYTE} MB "
            "for a notebook. Clear its outputs and hand it in again."
        )
    from grader.intake.notebook import as_script  # Most submissions have no notebook.

    try:
        script = as_script(file.read())
    except Refusal as refusal:
        raise Refusal(f"{quoted(file.name)}: {refusal}") from refusal
    return File(file.name, len(script), lambda: script)


@dataclass
class Finder:
    """Looks for the entry files in one submission."""

    survey: Survey
    expected: Expected
    _modules: dict[str, File] = field(default_factory=dict)
    _bytes_compared: int = 0
    _nesting: int = 0

    def find(self, entry: str) -> Choice:
        """Raises `Refusal` if no file is the entry, or if several could be."""
        candidates = self._by_name(entry) or self._by_content(entry) or self._named(entry)
        candidates = candidates or self._in_pruned_folders(entry)
        best, *others = sorted(candidates, key=lambda path: (path.count("/"), _rank(path, entry)))
        if not all(_outranks(best, path, entry) or self._is_twin(best, path) for path in others):
            raise Refusal(
                f"Any of {listed(candidates)} could be your {entry}. "
                f"Keep the right one, and name it {entry}."
            )
        namesakes = [path for path in self._named(entry) if path != best]
        starters = [path for path in namesakes if self._is_untouched(entry, path)]
        return Choice(self._module(best), best, namesakes, starters, self._rivals(entry, best))

    def _named(self, entry: str) -> list[str]:
        """A package may have files of one name in several folders."""
        named = [path for path in self.survey.files if stands_for(posixpath.basename(path), entry)]
        fits = {path: shared_folders(path, entry) for path in named}
        most = max(fits.values(), default=0)
        return [
            path
            for path in named
            if fits[path] == most
            and not any(
                shared_folders(path, other) > fits[path]
                for other in self.expected.entries
                if stands_for(posixpath.basename(path), other)
            )
        ]

    def _by_name(self, entry: str) -> list[str]:
        """The student's own files of the entry's name: modules if there are any, else notebooks."""
        try:
            while not (modules := self._edited(entry, notebooks=False)) and self._open_zips():
                pass
        except Refusal:  # a zip that cannot be opened does not matter beside the notebook
            if notebooks := self._edited(entry, notebooks=True):
                return notebooks
            raise
        return modules or self._edited(entry, notebooks=True)

    def _edited(self, entry: str, notebooks: bool) -> list[str]:
        named = (path for path in self._named(entry) if is_notebook(path) == notebooks)
        return [path for path in named if not self._is_untouched(entry, path)]

    def _open_zips(self) -> bool:
        opened = self.survey.open_zips()
        self._nesting += opened
        if self._nesting > MAX_ZIP_NESTING:
            raise Refusal(f"The submission has zips nested more than {MAX_ZIP_NESTING} deep.")
        return opened

    def _by_content(self, entry: str) -> list[str]:
        """Files of another name: those that define what the starter does, or else the only one."""
        modules = self._unknown_modules()
        notebooks = [
            p for p in filter(is_notebook, self.survey.files) if not self.expected.knows(p)
        ]
        if alike := self._most_alike(entry, modules) or self._most_alike(entry, notebooks):
            return alike
        lone = modules or notebooks
        is_plain = len(lone) == len(self.expected.entries) == 1 and not self._named(entry)
        return lone if is_plain else []

    def _unknown_modules(self) -> list[str]:
        return [
            path
            for path in filter(is_python, self.survey.files)
            if not (
                self.expected.knows(path) or _NEVER_AN_AGENT.fullmatch(posixpath.basename(path))
            )
        ]

    def _rivals(self, entry: str, chosen: str) -> list[str]:
        """A module that the chosen file mentions is its helper."""
        others = [path for path in self._unknown_modules() if path != chosen]
        return [
            path
            for path in self._most_alike(entry, others)
            if posixpath.basename(path)[: -len(".py")].encode(errors="replace")
            not in self._code(chosen)
        ]

    def _most_alike(self, entry: str, paths: list[str]) -> list[str]:
        if entry not in self.expected.given:
            return []
        edited = (path for path in paths if not self._is_untouched(entry, path))
        scores = {path: self.expected.resemblance(entry, self._code(path)) for path in edited}
        most = max(scores.values(), default=0)
        return [path for path, score in scores.items() if score == most > 0]

    def _in_pruned_folders(self, entry: str) -> list[str]:
        """The last resort, for a submission with no entry file anywhere else."""
        in_view = list(self.survey.files)
        if not any(self.expected.entry_named(posixpath.basename(path)) for path in in_view):
            self.survey.open_set_aside()
        if named := self._named(entry):
            return [path for path in named if not is_notebook(path)] or named
        raise _not_found(in_view, entry, self.expected)

    def _is_untouched(self, entry: str, path: str) -> bool:
        return entry in self.expected.given and self.expected.is_untouched(entry, self._code(path))

    def _code(self, path: str) -> bytes:
        """A file's code for comparing. Empty if it is unreadable, or past what one may compare."""
        if path not in self._modules:
            self._bytes_compared += self.survey.files[path].size
            if self._bytes_compared > MAX_BYTES:
                return b""
        try:
            return self._module(path).read()
        except Refusal:
            return b""

    def _module(self, path: str) -> File:
        if path not in self._modules:
            self._modules[path] = as_module(self.survey.files[path])
        return self._modules[path]

    def _is_twin(self, best: str, other: str) -> bool:
        first, second = self.survey.files[best], self.survey.files[other]
        return (
            posixpath.dirname(best) == posixpath.dirname(other)
            and first.size == second.size <= MAX_BYTES // 100  # keeps a flood of copies cheap
            and first.read() == second.read()
        )


def _rank(path: str, entry: str) -> int:
    """0 for the exact name, 1 for another letter case, 2 for a copy or another name."""
    name, entry = posixpath.basename(path).replace(".ipynb", ".py"), posixpath.basename(entry)
    return (name != entry) + (name.lower() != entry.lower())


def _outranks(best: str, other: str, entry: str) -> bool:
    """A file beats a worse name beside it, and a name no better in a folder below it."""
    folder = best.removesuffix(posixpath.basename(best))
    if posixpath.dirname(best) == posixpath.dirname(other):
        return _rank(best, entry) < _rank(other, entry)
    return other.startswith(folder) and _rank(best, entry) <= _rank(other, entry)


def _not_found(paths: Iterable[str], entry: str, expected: Expected) -> Refusal:
    paths = list(paths)
    code = [path for path in paths if is_python(path) or is_notebook(path)]
    if unknown := [path for path in code if not expected.knows(path)]:
        return Refusal(f"Found no {entry}. Give that name to the right one of {listed(unknown)}.")
    if archive := next(filter(is_other_archive, paths), None):
        return Refusal(f"Cannot open {quoted(archive)}. Hand in a zip, or {entry} itself.")
    if paths:
        return Refusal(f"Found no {entry}, only {listed(paths)}.")
    return Refusal(f"Found no {entry}: the submission has no files of its own.")

"""What an assignment expects in a submission, and what it gave the students to start from."""

import codecs
import itertools
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.intake.names import copies_of

_DEFINITION = re.compile(rb"^(?:def|class)[ \t]+(\w+)", re.M)


@dataclass(frozen=True)
class Expected:
    """The entry files, and the assignment's own modules (starter and support) by name."""

    entries: tuple[str, ...]
    given: Mapping[str, bytes] = field(default_factory=dict)

    def entry_named(self, name: str) -> str | None:
        """The entry file that a module or notebook of this name is a copy of."""
        return next((entry for entry in self.entries if stands_for(name, entry)), None)

    def knows(self, path: str) -> bool:
        """Whether a file has the name of an entry file or of a module that students were given."""
        name = posixpath.basename(path)
        return any(stands_for(name, known) for known in (*self.entries, *self.given))

    def is_untouched(self, entry: str, code: bytes) -> bool:
        """Whether this is the starter, but for comments, docstrings, line endings and spaces."""
        return entry in self.given and _lines(code) == _lines(self.given[entry])

    def resemblance(self, entry: str, code: bytes) -> int:
        """How many of the functions and classes that only this entry's starter has it defines."""
        others = (self._definitions(other) for other in self.entries if other != entry)
        own = self._definitions(entry).difference(*others)
        return len(own.intersection(_DEFINITION.findall(code.removeprefix(codecs.BOM_UTF8))))

    @property
    def has_definitions(self) -> bool:
        return any(map(self._definitions, self.entries))

    def is_attempt(self, code: bytes) -> bool:
        """Whether it defines a function or class of any entry's starter."""
        defined = set(_DEFINITION.findall(code.removeprefix(codecs.BOM_UTF8)))
        return any(defined & self._definitions(entry) for entry in self.entries)

    def _definitions(self, entry: str) -> set[bytes]:
        return set(_DEFINITION.findall(self.given.get(entry, b"")))


def stands_for(name: str, entry: str) -> bool:
    """Whether a file is the entry or its notebook, letter case and copy marks aside."""
    module = re.sub(r"(?i)\.ipynb$", ".py", name)
    return bool(copies_of(posixpath.basename(entry)).fullmatch(module))


def shared_folders(path: str, entry: str) -> int:
    """How many of the folders around an entry file in a package are around this file too."""
    theirs, wanted = (one.lower().split("/")[-2::-1] for one in (path, entry))
    return sum(itertools.takewhile(bool, map(str.__eq__, theirs, wanted)))


def _lines(code: bytes) -> list[bytes]:
    outside_docstrings = b"".join(code.removeprefix(codecs.BOM_UTF8).split(b'"""')[::2])
    lines = (line.partition(b"#")[0].rstrip() for line in outside_docstrings.splitlines())
    return list(filter(None, lines))

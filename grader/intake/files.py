"""A submission once it has been taken in."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from grader.inside.cells import HEADER, Cell, split

if TYPE_CHECKING:
    from grader.core.records import Line


@dataclass(frozen=True)
class Files:
    """The entry file and everything beside or below it.

    The keys of `contents` are relative POSIX paths that can be written to disk as they are.
    Each entry file that was found is under its expected path, and `entry` is the
    first. `origins` has the names that they were handed in under, where those differ.
    `notes` tell the student of choices made for them.
    """

    entry: str
    contents: Mapping[str, bytes]
    notes: tuple[str, ...] = ()
    origins: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the names and bytes: the same however the files were packed."""
        digest = hashlib.sha256()
        for name, data in sorted(self.contents.items()):
            digest.update(f"{name}\0{len(data)}\0".encode())
            digest.update(data)
        return digest.hexdigest()

    def locate(self, file: str, line: int) -> "Line":
        """Where the student finds a line of `contents`: in a notebook, by its cell."""
        from grader.core.records import Line  # Reading a submission does not need pydantic.

        for cell in reversed(self.cells(file)):
            if cell.first <= line:
                notebook = file.removesuffix(".py") + ".ipynb"
                return Line(file=notebook, cell=cell.number, line=line - cell.first + 1)
        return Line(file=file, line=line)

    def position(self, place: "Line") -> tuple[str, int]:
        """The key of `contents` and the line in it: the inverse of `locate`."""
        file = place.file.removesuffix(".ipynb") + ".py"
        for cell in self.cells(file):
            if cell.number == place.cell:
                return file, cell.first + place.line - 1
        return place.file, place.line

    def cells(self, file: str) -> list[Cell]:
        """The code cells of a file that was handed in as a notebook; none for any other."""
        data = self.contents.get(file, b"")
        is_notebook = data.startswith(HEADER.encode())
        return split(data.decode(errors="replace")) if is_notebook else []

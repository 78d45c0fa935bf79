"""Tells the assignment that an output folder belongs to from any other."""

import hashlib
from pathlib import Path
from typing import Self

from grader.assignment.loading import FILE, SHIPPED, Assignment
from grader.core.errors import UsageError
from grader.core.records import Frozen
from grader.core.saving import relative


class Identity(Frozen):
    place: str
    """A shipped name, or the path from the output folder, so that the two can move together."""
    shipped: bool
    title: str
    tasks: frozenset[str]
    """Its interfaces and algorithms."""
    mazes: frozenset[str]
    content: str = ""
    """A digest of its settings, apart from the title. Empty where that is not known."""

    @classmethod
    def of(cls, assignment: Assignment, out: Path) -> Self:
        folder, config = assignment.folder.resolve(), assignment.config
        settings = config.model_dump_json(exclude={"title"}, exclude_unset=True)
        return cls(
            place=folder.name if assignment.is_shipped else relative(folder, out),
            shipped=assignment.is_shipped,
            title=config.title,
            tasks=frozenset(part.interface.name for part in assignment.parts),
            mazes=frozenset(table.name for table in config.maze),
            content=hashlib.sha256(settings.encode()).hexdigest()[:16],
        )

    def folder(self, out: Path) -> Path:
        """Raises `UsageError` if the assignment has moved."""
        if not self._is_in_place(out):
            where = f"is no longer in {self._folder(out)}" if self.place else "cannot be found"
            raise UsageError(
                f"{out} was graded with the assignment {self.title!r}, which {where}. "
                "Give its folder with --assignment."
            )
        return self._folder(out)

    def require_same(self, other: "Identity", out: Path) -> None:
        if not self._is_same(other, out):
            raise UsageError(
                f"{out} holds the grades of {self._described(out)}, and "
                f"{other._described(out)} looks like another assignment. Nothing was changed. "
                "Each assignment needs an output folder of its own. If this is a new version of "
                "the same one, give `grader grade` the option --same-assignment."
            )

    def _is_same(self, other: "Identity", out: Path) -> bool:
        """It may be edited in its place, moved with its title or its settings, or copied whole."""
        same_title, same_content = self.title == other.title, self.content == other.content
        alike = bool(self.tasks & other.tasks and self.mazes & other.mazes)
        if (self.place, self.shipped) == (other.place, other.shipped):
            return same_title or alike
        if not self.content:
            same_content = (self.tasks, self.mazes) == (other.tasks, other.mazes)
        if self._is_in_place(out):
            return same_title and same_content
        return same_content or (same_title and alike)

    def _folder(self, out: Path) -> Path:
        return SHIPPED / self.place if self.shipped else (out / self.place).resolve()

    def _is_in_place(self, out: Path) -> bool:
        return bool(self.place) and (self._folder(out) / FILE).is_file()

    def _described(self, out: Path) -> str:
        where = self.place if self.shipped else self._folder(out)
        return f"{self.title!r} ({where})" if self.place else repr(self.title)

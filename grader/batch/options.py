"""How a class is to be graded. The output folder remembers what a regrade must not forget."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from grader.batch.store import Store
from grader.core.errors import UsageError
from grader.course.adjustments import is_blank

ADJUSTMENTS = "adjustments.csv"
_SHEETS = ("roster", "times", "adjustments")


@dataclass(frozen=True)
class Options:
    """For the sheets and `never_lower`, None means "as before"."""

    jobs: int = 1
    unconfined: bool = False
    roster: Path | None = None
    times: Path | None = None
    adjustments: Path | None = None
    never_lower: bool | None = None
    scheduler: str | None = None
    """The address of a Dask scheduler."""
    layout: str | None = None
    """How to read this call's submissions, where their names do not settle it."""

    @property
    def sheets(self) -> tuple[Path, ...]:
        return tuple(path for name in _SHEETS if (path := getattr(self, name)))

    def recalled(self, store: Store) -> Self:
        """With what was given at earlier gradings, so that nobody's extension is dropped."""
        chosen: dict[str, Any] = {
            name: getattr(self, name) or _sheet(store, name) for name in _SHEETS
        }
        own = store.folder / ADJUSTMENTS
        if own.exists() and not chosen["adjustments"]:
            chosen["adjustments"] = own
        elif own.exists() and not own.samefile(chosen["adjustments"]):
            if not is_blank(own):
                raise UsageError(
                    f"There are adjustments in {own} as well as in {chosen['adjustments']}. "
                    "Move them all into one, and name it with --adjustments."
                )
            own.unlink()  # It would invite edits that nothing reads.
        if self.never_lower is None:
            chosen["never_lower"] = store.setting("never_lower") == "True"
        return replace(self, **chosen)

    def remember(self, store: Store) -> None:
        for name in _SHEETS:
            if path := getattr(self, name):
                is_default = path.resolve() == (store.folder / ADJUSTMENTS).resolve()
                store.set_path(name, None if is_default else path)
        store.set("never_lower", str(self.never_lower))


def _sheet(store: Store, name: str) -> Path | None:
    if (path := store.path(name)) and not path.exists():
        raise UsageError(
            f"{store.folder} was graded with {path}, which is gone. "
            f"Put it back, or give its new place with --{name}."
        )
    return path

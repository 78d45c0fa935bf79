"""The output folder, as exports read and write it."""

from collections.abc import Iterable
from pathlib import Path

from grader.core.errors import HostError, UsageError
from grader.core.saving import save
from grader.exports.export import CANVAS_SHEET, JUNIT, MAIL_FOLDER, MOODLE_PAGES, MOODLE_SHEET, File

FEEDBACK, _EXPORTS = "feedback", "exports"
MAIL = f"{MAIL_FOLDER}/*.eml"
EVERY_EXPORT = (MAIL, CANVAS_SHEET, MOODLE_SHEET, MOODLE_PAGES, JUNIT)


def read_page(folder: Path, student_id: str) -> bytes:
    path = folder / FEEDBACK / f"{student_id}.html"
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. Run `grader grade` again.") from error


def write_files(folder: Path, files: Iterable[File], source: Path | None) -> list[Path]:
    """Write each file whole or not at all, never over `source`. Returns the top-level paths."""
    places: dict[Path, None] = {}
    for name, data in files:
        path = folder / _EXPORTS / name
        if source and path.exists() and path.samefile(source):
            raise UsageError(f"{source} is where this export is written. Move it, and run again.")
        save(path, data)
        places[folder / _EXPORTS / name.partition("/")[0]] = None
    return [place for place in places if not place.name.startswith(".")]


def read_record(folder: Path, name: str) -> bytes:
    """What an earlier export left for the next, or nothing."""
    try:
        return (folder / _EXPORTS / name).read_bytes()
    except OSError:
        return b""


def remove(folder: Path, patterns: Iterable[str], spared: Iterable[Path] = ()) -> list[str]:
    """Delete exports whose scores or addresses no longer stand. Returns the top-level paths."""
    exports, kept = folder / _EXPORTS, {path.resolve() for path in spared}
    removed: dict[str, None] = {}
    try:
        for pattern in patterns:
            for path in [path for path in exports.glob(pattern) if path.resolve() not in kept]:
                path.unlink()
                removed[str(exports / pattern.partition("/")[0])] = None
    except OSError as error:
        raise HostError(f"Cannot remove {error.filename}: {error.strerror}.") from error
    return list(removed)

"""Reads a folder of an assignment whole."""

from collections.abc import Iterator
from pathlib import Path

from grader.intake.clutter import is_clutter


def read_tree(folder: Path) -> dict[str, bytes]:
    """A folder's files by relative path, without hidden files and caches."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in _walk(folder)}


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not is_clutter(path.name):
            yield from _walk(path) if path.is_dir() else [path]

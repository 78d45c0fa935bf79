"""Reads an assignment's files and folders. Every complaint names the file."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.core.errors import UsageError
from grader.intake.clutter import is_clutter

MAX_BYTES = 4 << 20


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: it is larger than {MAX_BYTES >> 20} MB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: it is not UTF-8 text; save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from error


def read_tree(folder: Path) -> dict[str, bytes]:
    """A folder's files by relative path, without hidden files and caches."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in _walk(folder)}


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not is_clutter(path.name):
            yield from _walk(path) if path.is_dir() else [path]

"""Writes files whole or not at all, and names them from the folder that records them."""

import os
from collections.abc import Iterable
from pathlib import Path

from grader.core.errors import HostError


def save(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace `path` in one step. A `private` file is for this user alone, and is synced."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.partial")
    mode = 0o600 if private else 0o666
    try:
        if not private and path.is_file() and path.read_bytes() == data:
            return  # Most pages of a regrade; replacing a file costs far more than reading it.
        if path.is_char_device() or path.is_fifo():  # Such as /dev/stdout, which must stay.
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                if private:
                    file.flush()
                    os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise HostError(f"Cannot write {path}: {error.strerror}.") from error


def ignore_in_git(folder: Path, patterns: Iterable[str]) -> None:
    """Add to the folder's `.gitignore` those of the patterns that it lacks."""
    path = folder / ".gitignore"
    try:
        lines = path.read_bytes().splitlines() if path.exists() else []
    except OSError as error:
        raise HostError(f"Cannot read {path}: {error.strerror}.") from error
    if missing := [pattern for pattern in map(str.encode, patterns) if pattern not in lines]:
        save(path, b"".join(line + b"\n" for line in (*lines, *missing)))


def relative(path: Path, out: Path) -> str:
    """The path from the output folder, or the absolute one where it is on another drive."""
    try:
        return Path(os.path.relpath(path.resolve(), out.resolve())).as_posix()
    except ValueError:
        return str(path.resolve())

"""A lazy view of files, the same for a folder on disk, a zip and part of a class download."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.core.errors import HostError, UsageError


@dataclass(frozen=True)
class File:
    """A regular file. `read` returns at most `size` bytes, so check `size` first."""

    name: str
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Folder:
    name: str
    children: Callable[[], Iterable["Node"]]


@dataclass(frozen=True)
class Link:
    """A symbolic link. Only its text is ever read; the system never follows it."""

    name: str
    target: Callable[[], str]


@dataclass(frozen=True)
class Special:
    """A pipe, socket or device, which is never opened."""

    name: str


Node = File | Folder | Link | Special


def folder_of(name: str, children: Iterable[Node]) -> Folder:
    """A folder that exists only in memory."""
    return Folder(name, partial(iter, tuple(children)))


def on_disk(path: Path) -> Node:
    """The node at a path that the user typed, which alone may be reached through a link."""
    with _host_faults(path):
        if not path.exists():
            raise UsageError(f"{path} does not exist.")
        return _node(path, path.stat())


def _node(path: Path, status: os.stat_result) -> Node:
    if stat.S_ISDIR(status.st_mode):
        return Folder(path.name, partial(_children, path))
    if stat.S_ISREG(status.st_mode):
        return File(path.name, status.st_size, partial(_read, path, status.st_size))
    if stat.S_ISLNK(status.st_mode):
        return Link(path.name, partial(_target, path))
    return Special(path.name)


def _children(path: Path) -> Iterator[Node]:
    with _host_faults(path), os.scandir(path) as entries:
        for entry in entries:
            yield _node(path / entry.name, entry.stat(follow_symlinks=False))


def _read(path: Path, size: int) -> bytes:
    with _host_faults(path), path.open("rb") as file:
        return file.read(size)


def _target(path: Path) -> str:
    with _host_faults(path):
        return os.readlink(path)


@contextmanager
def _host_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HostError(f"Cannot read {str(path)!r}: {error.strerror}.") from error

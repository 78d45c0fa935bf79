"""The files and folders that a submission sees: its own changes, laid over what it may read."""

import errno
import os
from collections.abc import Iterable
from enum import Enum
from typing import Any

from grader.inside.crash import DiskFull

_real_open, _real_stat, _real_listdir = open, os.stat, os.listdir
_COUNT_EVERY_BYTES = 1 << 20


class Kind(Enum):
    ABSENT = 0
    FOLDER = 1
    REAL_FILE = 2


Node = Kind | bytearray
"""A file in memory is its contents."""


def error(number: int, path: Any) -> OSError:
    return OSError(number, os.strerror(number), os.fspath(path))


class Tree:
    """Of the real disk it shows only `readable`, so that every machine looks the same.

    All paths are absolute and normalised.
    """

    def __init__(self, readable: Iterable[str], limit_bytes: int) -> None:
        self._readable = [os.path.normcase(path) + os.sep for path in readable]
        self._changes: dict[str, Node] = {}
        self._names: dict[str, set[str]] = {}
        self._limit, self._uncounted = limit_bytes, 0

    def node(self, path: str) -> Node:
        if path in self._changes:
            return self._changes[path]
        if self.is_readable(path):
            try:
                mode = _real_stat(path).st_mode
            except OSError:
                return Kind.ABSENT
            return Kind.FOLDER if mode & 0o040000 else Kind.REAL_FILE
        prefix = os.path.normcase(os.path.join(path, ""))
        leads_there = any(root.startswith(prefix) for root in self._readable)
        return Kind.FOLDER if leads_there or os.path.dirname(path) == path else Kind.ABSENT

    def is_readable(self, path: str) -> bool:
        return (os.path.normcase(path) + os.sep).startswith(tuple(self._readable))

    def is_real(self, path: str) -> bool:
        return path not in self._changes and self.is_readable(path)

    def put(self, path: str, node: Node) -> None:
        """Missing folders are made too: they may exist on the student's own machine."""
        folder, name = os.path.split(path)
        parent = self.node(folder)
        if parent is Kind.ABSENT:
            self.put(folder, Kind.FOLDER)
        elif parent is not Kind.FOLDER:
            raise error(errno.ENOTDIR, path)
        self._changes[path] = node
        self._names.setdefault(folder, set()).add(name)

    def names_in(self, folder: str) -> list[str]:
        names = set(self._names.get(folder, ()))
        if self.is_real(folder):
            names.update(_real_listdir(folder))
        paths = {name: os.path.join(folder, name) for name in sorted(names)}
        return [name for name, path in paths.items() if self._changes.get(path) is not Kind.ABSENT]

    def contents(self, path: str) -> bytearray:
        """Those of a file that exists, to be changed in place."""
        node = self.node(path)
        if not isinstance(node, bytearray):
            with _real_open(path, "rb") as file:
                self.put(path, node := bytearray(file.read()))
        return node

    def move(self, source: str, target: str) -> None:
        if self.node(source) is Kind.FOLDER:
            self.put(target, Kind.FOLDER)
            for name in self.names_in(source):
                self.move(os.path.join(source, name), os.path.join(target, name))
        else:
            self.put(target, self.contents(source))
        self.put(source, Kind.ABSENT)

    def make_room(self, size: int) -> None:
        """Hold files to the memory limit even where the system enforces none."""
        self._uncounted += size
        if self._uncounted > _COUNT_EVERY_BYTES:
            self._uncounted = 0
            files = (node for node in self._changes.values() if isinstance(node, bytearray))
            if sum(map(len, files)) + size > self._limit:
                raise DiskFull

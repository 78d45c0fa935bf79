"""Python's file functions, working on a `Tree`. Each has the name and arguments of the real one."""

import errno
import io
import itertools
import os
import stat
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from grader.inside.disk.handle import ACCESS, Handle
from grader.inside.disk.tree import Kind, Node, Tree, error

REAL = types.SimpleNamespace(**vars(os), open_file=open)

_FIRST_DESCRIPTOR = 1000
"""Far above those that a confined process can really have."""
_CREATE = os.O_WRONLY | os.O_CREAT
_FLAGS = {
    "r": os.O_RDONLY,
    "w": _CREATE | os.O_TRUNC,
    "a": _CREATE | os.O_APPEND,
    "x": _CREATE | os.O_EXCL,
}
_TIME = 1_700_000_000
_MORE_STATUS = {
    **{f"st_{kind}time": float(_TIME) for kind in "amc"},
    **{f"st_{kind}time_ns": _TIME * 10**9 for kind in "amc"},
    **dict.fromkeys(("st_file_attributes", "st_reparse_tag", "st_flags", "st_rdev"), 0),
    "st_blksize": io.DEFAULT_BUFFER_SIZE,
}


class Calls:
    def __init__(self, folder: str, readable: Iterable[str], limit_bytes: int) -> None:
        self._tree = Tree([folder, *readable], limit_bytes)
        self._home = self._current = folder
        self._numbers = itertools.count(_FIRST_DESCRIPTOR)
        self.handles: dict[int, Handle] = {}

    def open_file(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: Callable[[Any, int], int] | None = None,
    ) -> Any:
        """The built-in `open`."""
        flags = _flags(mode)
        found = self._handle_or_real(opener(file, flags) if opener else file, flags)
        if not isinstance(found, Handle):
            return REAL.open_file(found, mode, buffering, encoding, errors, newline, closefd)
        found.name, found.mode = file if isinstance(file, int) else os.fspath(file), mode
        if "b" in mode:
            return found
        text = io.TextIOWrapper(found, encoding, errors, newline, line_buffering=buffering == 1)
        vars(text)["mode"] = mode
        return text

    def open(self, path: Any, flags: int, mode: int = 0o777, **ignored: object) -> int:
        found = self._handle_or_real(path, flags)
        return self._number(found) if isinstance(found, Handle) else int(REAL.open(found, flags))

    def stat(self, path: Any, **ignored: object) -> os.stat_result:
        if isinstance(path, int):
            handle = self.handles.get(path)
            return _status(handle.contents, path) if handle else REAL.stat(path)
        place, node = self._existing(path)
        return REAL.stat(place) if self._tree.is_real(place) else _status(node, hash(place))

    lstat = fstat = stat

    def access(self, path: Any, mode: int, **ignored: object) -> bool:
        return self._tree.node(self._place(path)) is not Kind.ABSENT

    def getcwd(self) -> str:
        return self._current

    def chdir(self, path: Any) -> None:
        self._current = self._folder(path)
        if self._tree.is_real(self._current):
            REAL.chdir(self._current)  # Imports look there.

    def listdir(self, path: Any = None) -> list[str]:
        return self._tree.names_in(self._folder(path or os.curdir))

    def scandir(self, path: Any = None) -> "_Listing":
        folder = os.fsdecode(path or os.curdir)
        return _Listing(_Entry(folder, name) for name in self.listdir(folder))

    def mkdir(self, path: Any, mode: int = 0o777, **ignored: object) -> None:
        if self.access(path, os.F_OK):
            raise error(errno.EEXIST, path)
        self._tree.put(self._place(path), Kind.FOLDER)

    def rmdir(self, path: Any, **ignored: object) -> None:
        if self.listdir(path):
            raise error(errno.ENOTEMPTY, path)
        self._tree.put(self._place(path), Kind.ABSENT)

    def unlink(self, path: Any, **ignored: object) -> None:
        place, node = self._existing(path)
        if node is Kind.FOLDER:
            raise error(errno.EISDIR, path)
        self._tree.put(place, Kind.ABSENT)

    remove = unlink

    def rename(self, src: Any, dst: Any, **ignored: object) -> None:
        (source, node), target = self._existing(src), self._place(dst)
        if target.startswith(source + os.sep):
            raise error(errno.EINVAL, dst)
        if target != source:
            if self.access(dst, os.F_OK):
                (self.rmdir if node is Kind.FOLDER else self.unlink)(dst)
            self._tree.move(source, target)

    replace = rename

    def truncate(self, path: Any, length: int) -> None:
        self.open_file(path, "r+b").truncate(length)

    def chmod(self, path: Any, *arguments: object, **ignored: object) -> None:
        """Permissions, times and other attributes are not kept."""
        self.stat(path)

    utime = chflags = chmod

    def listxattr(self, path: Any = None, **ignored: object) -> list[str]:
        return []

    def _place(self, path: Any) -> str:
        """A backslash separates folders everywhere, as it did where the student tried the code."""
        if not (name := os.fsdecode(path).replace("\\", "/")):
            raise error(errno.ENOENT, path)
        return os.path.normpath(os.path.join(self._current, name))

    def _existing(self, path: Any) -> tuple[str, Node]:
        place = self._place(path)
        if (node := self._tree.node(place)) is Kind.ABSENT:
            raise error(errno.ENOENT, path)
        return place, node

    def _folder(self, path: Any) -> str:
        place, node = self._existing(path)
        if node is not Kind.FOLDER:
            raise error(errno.ENOTDIR, path)
        return place

    def _handle_or_real(self, file: Any, flags: int) -> Handle | str | int:
        """A file in memory, or else the path or descriptor to give to the real function."""
        if isinstance(file, int):
            return self.handles.get(file, file)
        if os.fspath(file) == os.devnull:
            return os.devnull
        place = self._place(file)
        node = self._tree.node(place)
        if node is Kind.FOLDER:
            raise error(errno.EISDIR, file)
        if node is Kind.ABSENT and not flags & os.O_CREAT:
            raise error(errno.ENOENT, file)
        if node is not Kind.ABSENT and flags & os.O_EXCL:
            raise error(errno.EEXIST, file)
        if node is Kind.REAL_FILE and flags & ACCESS == os.O_RDONLY:
            return place
        if node is Kind.ABSENT:
            self._tree.put(place, bytearray())
        contents = self._tree.contents(place)
        if flags & os.O_TRUNC:
            contents.clear()
        return Handle(contents, flags, self._tree.make_room, self._descriptor_of)

    def _descriptor_of(self, handle: Handle) -> int:
        """Only the student's code gets one, as for `os.fsync`.

        numpy, Pillow and `shutil` would take it to the kernel. Without one they call `write`.
        """
        if not sys._getframe(2).f_code.co_filename.startswith(self._home + os.sep):
            raise io.UnsupportedOperation("a file in memory has no descriptor")
        known = (number for number, other in self.handles.items() if other is handle)
        return next(known, None) or self._number(handle)

    def _number(self, handle: Handle) -> int:
        self.handles = {number: one for number, one in self.handles.items() if not one.closed}
        self.handles[number := next(self._numbers)] = handle
        return number


def _flags(mode: str) -> int:
    letter = mode.strip("bt+")
    if letter not in _FLAGS:
        raise ValueError(f"invalid mode: {mode!r}")
    return _FLAGS[letter] & ~ACCESS | os.O_RDWR if "+" in mode else _FLAGS[letter]


def _status(node: Node, identity: int) -> os.stat_result:
    kind, size = (stat.S_IFREG, len(node)) if isinstance(node, bytearray) else (stat.S_IFDIR, 0)
    more = {name: value for name, value in _MORE_STATUS.items() if hasattr(os.stat_result, name)}
    fields = (kind | 0o755, abs(identity), 0, 1, 0, 0, size, _TIME, _TIME, _TIME)
    return os.stat_result(fields, more)


class _Entry:
    """As `os.DirEntry`."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path)

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path)

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Listing:
    """As what `os.scandir` returns."""

    def __init__(self, entries: Iterator[_Entry]) -> None:
        self._entries = entries

    def __iter__(self) -> Self:
        return self

    __enter__ = __iter__

    def __next__(self) -> _Entry:
        return next(self._entries)

    def close(self, *exception: object) -> None:
        self._entries = iter(())

    __exit__ = close

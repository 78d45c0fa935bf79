"""Puts the disk in memory behind Python's own file functions."""

import builtins
import ctypes
import gc
import genericpath
import io
import os
import sys
import types
from collections.abc import Iterable
from typing import Any

from grader.inside.disk.calls import REAL, Calls

_ON_PATHS = """
    open stat lstat fstat access getcwd chdir listdir scandir mkdir rmdir unlink remove rename
    replace truncate chmod utime chflags listxattr
""".split()
_ON_DESCRIPTORS = {
    "close": "close",
    "read": "read",
    "write": "write",
    "lseek": "seek",
    "ftruncate": "truncate",
    "fsync": "flush",
    "fdatasync": "flush",
}
"""The method of a `Handle` that does the work of each."""

_mounted: Calls | None = None


def intercept() -> None:
    """Call this before importing anything that may keep `open` under a name of its own.

    Nothing behaves differently until `mount`.
    """
    # Bound methods, like the built-in functions, stay unbound as attributes of a class.
    for name in filter(vars(os).__contains__, _ON_PATHS):
        setattr(os, name, types.MethodType(_on_path, name))
    for name in filter(vars(os).__contains__, _ON_DESCRIPTORS):
        setattr(os, name, types.MethodType(_on_descriptor, name))
    vars(builtins)["open"] = vars(io)["open"] = types.MethodType(_on_path, "open_file")
    if sys.platform == "win32":  # There, these bypass `os.stat` and `open`.
        for name in ("exists", "isfile", "isdir"):
            setattr(os.path, name, getattr(genericpath, name))
        vars(os.path)["lexists"] = genericpath.exists
        vars(__import__("_winapi")).pop("CopyFile2", None)


def intercept_numpy() -> None:
    """`tofile` and `fromfile` need a real descriptor, so make them use `write` and `read`."""
    import numpy as np

    def tofile(array: Any, /, fid: Any, sep: str = "", format: str = "%s") -> None:
        if isinstance(fid, str | os.PathLike):
            fid = open(fid, "wb")  # noqa: SIM115
        text = sep.join(format % item for item in array.flat) if sep else ""
        getattr(fid, "buffer", fid).write(text.encode() if sep else array.tobytes())

    def fromfile(
        file: Any, dtype: Any = float, count: int = -1, sep: str = "", offset: int = 0
    ) -> Any:
        if isinstance(file, str | os.PathLike):
            file = open(file, "rb")  # noqa: SIM115
        if sep:
            return np.fromstring(file.read(), dtype, count, sep=sep)
        file.seek(offset, os.SEEK_CUR)
        return np.frombuffer(file.read(count * np.dtype(dtype).itemsize), dtype).copy()

    vars(np)["fromfile"] = fromfile
    # A compiled class refuses `setattr`, but its dict lies behind its read-only view.
    gc.get_referents(vars(np.ndarray))[0]["tofile"] = tofile
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(np.ndarray))


def mount(folder: str, readable: Iterable[str], limit_bytes: int) -> None:
    """From now on, only `folder` and `readable` are read from the disk, and nothing is written."""
    global _mounted
    _mounted = Calls(folder, readable, limit_bytes)


def _on_path(name: str, /, *arguments: Any, **keywords: Any) -> Any:
    return getattr(_mounted or REAL, name)(*arguments, **keywords)


def _on_descriptor(name: str, descriptor: Any, /, *arguments: Any) -> Any:
    number = descriptor.fileno() if hasattr(descriptor, "fileno") else descriptor
    if _mounted and (handle := _mounted.handles.get(number)):
        return getattr(handle, _ON_DESCRIPTORS[name])(*arguments)
    return getattr(REAL, name)(number, *arguments)

"""Replaces the grading in an output folder by the next one, all at once.

The next grading is written to `NEXT`. Renaming that to `READY` is the moment at which it counts.
A few renames then put it in place, and whichever command comes after a kill finishes them. All the
old files leave before a new one arrives, so two gradings never stand side by side.
"""

import contextlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from grader.core.errors import HostError, UsageError

NEXT, READY, PREVIOUS = ".grading-next", ".grading-ready", ".grading-previous"
LOCK = ".grading-lock"
_WAIT_SECONDS = 2.0


@contextlib.contextmanager
def writing(out: Path) -> Iterator[None]:
    """Keep every other command out of the folder, which is made if need be."""
    try:
        out.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the hidden mazes.
        if not (out / LOCK).exists():
            (out / LOCK).touch()
    except OSError as error:
        raise UsageError(f"{out} cannot be the output folder: {error.strerror}.") from error
    with _locked(out, "rw", "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"):
        _put_in_place(out)
        yield


@contextlib.contextmanager
def reading(out: Path) -> Iterator[None]:
    """Keep a regrade out meanwhile. This needs no right to write, unless one was killed."""
    if (out / READY).exists():
        with writing(out):
            pass
    with contextlib.ExitStack() as stack:
        if (out / LOCK).exists():
            stack.enter_context(_locked(out, "ro", "BEGIN; SELECT * FROM sqlite_master"))
        yield


@contextlib.contextmanager
def next_grading(out: Path) -> Iterator[Path]:
    """An empty folder, whose entries replace those of `out` unless an exception is raised."""
    with disk_faults():
        _remove(out / NEXT)
        (out / NEXT).mkdir(mode=0o700)
    try:
        yield out / NEXT
        with disk_faults():
            (out / NEXT).rename(out / READY)
    finally:
        shutil.rmtree(out / NEXT, ignore_errors=True)
    _put_in_place(out)


@contextlib.contextmanager
def disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HostError(
            f"Cannot write {error.filename}: {error.strerror}. Put that right, close any program "
            "that has it open, and run this command again."
        ) from error


def _put_in_place(out: Path) -> None:
    ready, previous = out / READY, out / PREVIOUS
    with disk_faults():
        if ready.exists():
            previous.mkdir(mode=0o700, exist_ok=True)
            names = sorted(os.listdir(ready))
            for name in reversed(names):
                with contextlib.suppress(FileNotFoundError):
                    (out / name).replace(previous / name)
            for name in reversed(names):
                (ready / name).replace(out / name)
            ready.rmdir()
        _remove(previous)


def _remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


@contextlib.contextmanager
def _locked(out: Path, mode: str, statements: str) -> Iterator[None]:
    """SQLite's locks work on every system, and end with the process that holds them."""
    address = f"{(out / LOCK).resolve().as_uri()}?mode={mode}"
    with contextlib.ExitStack() as stack:
        try:
            lock = sqlite3.connect(address, _WAIT_SECONDS, uri=True)
            stack.callback(lock.close)
            lock.executescript(statements)
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                problem = f"Another grader is working in {out}. Wait until it has finished."
            else:
                problem = f"{out} cannot be the output folder: {error}."
            raise UsageError(problem) from error
        yield

"""The SQLite store in an output folder: every finished run, and what was last published.

Each change is one transaction, so a kill or a full disk loses at most the runs under way. The
connection holds an exclusive lock until it closes, which keeps a second grader out.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from grader.core.errors import HostError, UsageError
from grader.core.records import Record
from grader.intake.files import Files

FILE = "runs.sqlite"
FORMAT = 1
_WAIT_SECONDS = 2.0

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE mazes (key TEXT PRIMARY KEY, layout TEXT NOT NULL);
CREATE TABLE records (key TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE files (digest TEXT, name TEXT, content BLOB NOT NULL, PRIMARY KEY (digest, name));
CREATE TABLE published (id TEXT PRIMARY KEY, entry TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / FILE
        with self._faults():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the hidden mazes.
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            self._database = sqlite3.connect(self._path, timeout=_WAIT_SECONDS)
            try:
                self._open()
            except BaseException:
                self._database.close()
                raise

    def setting(self, name: str) -> str | None:
        return self._value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: str) -> None:
        self._change("REPLACE INTO settings VALUES (?, ?)", [(name, value)])

    def path(self, name: str) -> Path | None:
        return (self.folder / kept).resolve() if (kept := self.setting(name)) else None

    def set_path(self, name: str, path: Path | None) -> None:
        """Kept relative to the output folder, so that a copy of a course reads its own files."""
        self.set(name, os.path.relpath(path.resolve(), self.folder.resolve()) if path else "")

    def mazes(self) -> dict[str, str]:
        """The generated mazes, which stay the same in every regrade."""
        return dict(self._rows("SELECT key, layout FROM mazes"))

    def keep_mazes(self, mazes: Mapping[str, str]) -> None:
        self._change("INSERT INTO mazes VALUES (?, ?)", list(mazes.items()))

    def record(self, key: str) -> Record | None:
        text = self._value("SELECT record FROM records WHERE key = ?", key)
        return None if text is None else Record.model_validate_json(text)

    def keep_record(self, key: str, record: Record) -> None:
        self._change("REPLACE INTO records VALUES (?, ?)", [(key, record.stored())])

    def files(self, digest: str, entry: str) -> Files:
        rows = self._rows("SELECT name, content FROM files WHERE digest = ?", digest)
        return Files(entry, dict(rows))

    def keep_files(self, files: Files) -> None:
        if self._value("SELECT name FROM files WHERE digest = ?", files.digest) is None:
            rows = [(files.digest, name, content) for name, content in files.contents.items()]
            self._change("INSERT INTO files VALUES (?, ?, ?)", rows)

    def published(self) -> dict[str, str]:
        return dict(self._rows("SELECT id, entry FROM published"))

    def publish(self, entries: Mapping[str, str]) -> None:
        with self._faults(), self._database:
            self._database.execute("DELETE FROM published")
            self._database.executemany("INSERT INTO published VALUES (?, ?)", entries.items())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def _open(self) -> None:
        self._database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        )
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version == 0:
            self._database.executescript(_SCHEMA)
        elif version != FORMAT:
            raise UsageError(f"{self._path} has format {version}; it needs a newer maze-grader.")

    def _rows(self, query: str, *values: str) -> list[Any]:
        with self._faults():
            return self._database.execute(query, values).fetchall()

    def _value(self, query: str, *values: str) -> str | None:
        rows = self._rows(query + " LIMIT 1", *values)
        return str(rows[0][0]) if rows else None

    def _change(self, statement: str, rows: list[Any]) -> None:
        with self._faults(), self._database:
            self._database.executemany(statement, rows)

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            problem = f"{self.folder} cannot be the output folder: {error.strerror}."
            raise UsageError(problem) from error
        except (OSError, sqlite3.Error) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith("SQLITE_BUSY"):
                raise UsageError(f"Another grader is working in {self.folder}.") from error
            damaged = code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))
            advice = "Move it away to grade afresh" if damaged else "Mend that and run this again"
            raise HostError(f"{self._path}: {error}. {advice}.") from error

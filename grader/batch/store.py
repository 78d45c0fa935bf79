"""The SQLite store in an output folder: finished runs and generated mazes.

All of it can be made again. Each change is one transaction, so a kill or a full disk loses at most
the runs under way.
"""

import contextlib
import os
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self

from grader.core.errors import HostError, UsageError
from grader.core.records import Record

FILE = "runs.sqlite"
FORMAT = 2
_WAIT_SECONDS = 2.0

_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS mazes (key TEXT PRIMARY KEY, layout TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, record TEXT NOT NULL);
DROP TABLE IF EXISTS settings;
DROP TABLE IF EXISTS files;
DROP TABLE IF EXISTS published;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    _format: int

    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        """A store that is `read_only` keeps nothing, and is empty if there is no file."""
        self.folder, self._path, self._read_only = folder, folder / FILE, read_only
        with self._faults():
            self._database = sqlite3.connect(self._address(), _WAIT_SECONDS, uri=True)
            try:
                self._open()
            except BaseException:
                self._database.close()
                raise

    def old_rows(self, table: Literal["settings", "files", "published"]) -> Iterator[Any]:
        """What format 1 kept here, and the ledger keeps now."""
        if self._format == 1:
            with self._faults():
                yield from self._database.execute(f"SELECT * FROM {table}")

    def upgrade(self) -> None:
        """Call it once the old rows are safe elsewhere."""
        if self._format < FORMAT:
            with self._faults():
                self._database.executescript(_SCHEMA)
            self._format = FORMAT

    def mazes(self) -> dict[str, str]:
        """The generated mazes, which stay the same in every regrade."""
        return dict(self._rows("SELECT key, layout FROM mazes"))

    def keep_mazes(self, mazes: Mapping[str, str]) -> None:
        self._change("INSERT OR IGNORE INTO mazes VALUES (?, ?)", list(mazes.items()))

    def record(self, key: str) -> Record | None:
        rows = self._rows("SELECT record FROM records WHERE key = ?", key)
        return Record.model_validate_json(rows[0][0]) if rows else None

    def keep_record(self, key: str, record: Record) -> None:
        self._change("REPLACE INTO records VALUES (?, ?)", [(key, record.stored())])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def _address(self) -> str:
        address = self._path.resolve().as_uri()
        if not self._read_only:
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            return address
        if not (self._path.exists() and self._path.stat().st_size):
            return ":memory:"
        # Only a connection that may write can take in the log that a killed grader left.
        has_log = self._path.with_name(f"{FILE}-wal").exists()
        return address if has_log and os.access(self.folder, os.W_OK) else f"{address}?immutable=1"

    def _open(self) -> None:
        if not self._read_only:
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;"
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            )
        self._format = self._database.execute("PRAGMA user_version").fetchone()[0]
        if self._format > FORMAT:
            problem = f"{self._path} has format {self._format}; it needs a newer maze-grader."
            raise UsageError(problem)
        if self._format == 0:
            self.upgrade()

    def _rows(self, query: str, *values: str) -> list[Any]:
        with self._faults():
            return self._database.execute(query, values).fetchall()

    def _change(self, statement: str, rows: list[Any]) -> None:
        if not self._read_only:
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
            advice = "Put that right, and run this command again."
            if code.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
                advice = "Move this file away and grade again. No grade or decision is lost."
            raise HostError(f"{self._path}: {error}. {advice}") from error

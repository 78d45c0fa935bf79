"""Writes the files of one grading. `feedback/` holds nothing but what its students may see."""

import shutil
from collections import deque
from collections.abc import Callable, Collection
from concurrent.futures import BrokenExecutor, Executor, Future
from pathlib import Path

from grader.assignment import secret
from grader.batch import graded_files, history, ledger, publishing, store
from grader.batch.ledger import Ledger
from grader.core.errors import UsageError
from grader.core.results import Results
from grader.core.saving import save
from grader.exports.grades import grades_csv

FEEDBACK, STAFF = "feedback", "staff"
_OURS = (
    *("grades.csv", "index.html", "results.json", "changes.csv", history.LOG, ledger.FILE),
    *(FEEDBACK, STAFF, graded_files.FOLDER),
)
_PRIVATE = (
    *(secret.FILE, f"{store.FILE}*", "results.json", ledger.FILE, "index.html", ".grading-*"),
    *(f"{STAFF}/", f"{graded_files.FOLDER}/"),
)
_EXPORTS = ("mail/*.eml", "canvas.csv", "moodle.csv", "moodle-feedback.zip", "junit.xml")


class Backlog:
    """Has the local workers do jobs, and never lets them fall more than `most` behind."""

    def __init__(self, executor: Executor, most: int) -> None:
        self._executor, self._most = executor, most
        self._pending: deque[tuple[Callable[[], None], Future[None]]] = deque()

    def add(self, job: Callable[[], None]) -> None:
        self._pending.append((job, self._executor.submit(job)))
        self._shorten(self._most)

    def finish(self) -> None:
        self._shorten(0)

    def _shorten(self, length: int) -> None:
        while len(self._pending) > length:
            job, future = self._pending.popleft()
            try:
                future.result()
            except BrokenExecutor:
                job()


def write_summaries(folder: Path, results: Results, kept: Ledger, is_regrade: bool) -> None:
    results.write(folder, private=True)
    kept.write(folder)
    save(folder / "grades.csv", grades_csv(results))
    if is_regrade:
        save(folder / "changes.csv", history.last_changes_csv(kept.changes))
    if kept.changes:
        save(folder / history.LOG, history.all_changes_csv(kept.changes))


def refuse_if_in_use(out: Path, submissions: Path | None) -> None:
    """Never write over what is not this grader's own."""
    if submissions and out.resolve() == submissions.resolve():
        raise UsageError(f"{out} holds the submissions. Give --out a folder of its own.")
    for link in (out / name for name in (FEEDBACK, STAFF) if (out / name).is_symlink()):
        raise UsageError(f"{link} is a link, but each grading replaces that folder. Remove it.")
    taken = [name for name in _OURS if (out / name).exists()]
    if taken and not any((out / name).exists() for name in (store.FILE, publishing.LOCK)):
        try:
            Results.read(out)
        except UsageError:
            problem = f"{out / taken[0]} would be overwritten. Give --out a folder of its own."
            raise UsageError(problem) from None


def keep_private(out: Path) -> None:
    """Keep mazes and hand-ins from other users, and from `git add .` in a course's repository."""
    path = out / ".gitignore"
    with publishing.disk_faults():
        (out / graded_files.FOLDER).mkdir(mode=0o700, exist_ok=True)
        lines = path.read_bytes().splitlines() if path.exists() else []
    save(path, b"".join(f + b"\n" for f in dict.fromkeys([*lines, *map(str.encode, _PRIVATE)])))


def make_page_folders(folder: Path, out: Path, ids: Collection[str]) -> None:
    """With the permissions of those in `out`, and with whatever else staff have put in them."""
    pages = {f"{id}.html" for id in ids}

    def ours(_: str, names: list[str]) -> list[str]:
        return [name for name in names if name in pages or name.endswith(".partial")]

    with publishing.disk_faults():
        for name, mode in ((FEEDBACK, 0o777), (STAFF, 0o700)):
            if (out / name).is_dir():
                shutil.copytree(out / name, folder / name, symlinks=True, ignore=ours)
            else:
                (folder / name).mkdir(mode=mode)


def remove_exports(out: Path, spared: Collection[Path]) -> list[str]:
    """So that none goes out with a score or an address that no longer stands."""
    exports, kept = out / "exports", {path.resolve() for path in spared}
    removed: dict[str, None] = {}
    with publishing.disk_faults():
        for pattern in _EXPORTS:
            for path in [path for path in exports.glob(pattern) if path.resolve() not in kept]:
                path.unlink()
                removed[str(exports / pattern.partition("/")[0])] = None
    return list(removed)

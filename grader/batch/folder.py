"""Writes the files of one grading. `feedback/` holds nothing but what its students may see."""

import shutil
from collections.abc import Collection
from pathlib import Path

from grader.assignment import secret
from grader.batch import change_log, graded_files, ledger, publishing, store
from grader.batch.ledger import Ledger
from grader.core.errors import UsageError
from grader.core.results import Results
from grader.core.saving import ignore_in_git, save
from grader.exports.folder import FEEDBACK
from grader.exports.grades import grades_csv

STAFF = "staff"
_OURS = (
    *("grades.csv", "index.html", "results.json", change_log.LAST, change_log.ALL, ledger.FILE),
    *(FEEDBACK, STAFF, graded_files.FOLDER),
)
_PRIVATE = (
    *(secret.FILE, f"{store.FILE}*", "results.json", ledger.FILE, "index.html", ".grading-*"),
    *(f"{STAFF}/", f"{graded_files.FOLDER}/"),
)


def write_summaries(folder: Path, results: Results, kept: Ledger, is_regrade: bool) -> None:
    results.write(folder, private=True)
    kept.write(folder)
    save(folder / "grades.csv", grades_csv(results))
    if is_regrade:
        save(folder / change_log.LAST, change_log.last_changes_csv(kept.changes))
    if kept.changes:
        save(folder / change_log.ALL, change_log.all_changes_csv(kept.changes))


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
    with publishing.disk_faults():
        (out / graded_files.FOLDER).mkdir(mode=0o700, exist_ok=True)
    ignore_in_git(out, _PRIVATE)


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

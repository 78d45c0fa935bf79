"""The instructor's folder: a copy of a shipped assignment, with a secret of its own."""

import os
from pathlib import Path

from grader.assignment import materials, secret
from grader.assignment.loading import FILE, SHIPPED, Assignment, load, shipped_names
from grader.assignment.tree import read_tree
from grader.authoring import install, schema
from grader.authoring.copies import with_local_commands
from grader.authoring.scripts import workflows
from grader.core.errors import UsageError, suggest
from grader.core.saving import save
from grader.intake.names import listed

# Old secrets match the first pattern too, and an autograder zip holds the secret.
_IGNORED = (f"{secret.FILE}*", "autograder.zip", "__pycache__/", ".venv/")


def create(folder: Path, name: str, address: str | None) -> None:
    """Nothing is written if any file is in the way. A secret in the environment is adopted."""
    if name not in shipped_names():
        raise UsageError(
            f"No shipped assignment is named {name!r}. {suggest(name, shipped_names())}"
        )
    files = _files(load(str(SHIPPED / name)), address)
    wanted = [*files, secret.FILE, secret.FINGERPRINT_FILE]
    if taken := [path for path in wanted if os.path.lexists(folder / path)]:
        raise UsageError(f"{folder} already holds {listed(taken, 3)}. Nothing was written.")
    given = secret.find(folder)
    _ignore_secrets(folder)
    for path, data in files.items():
        save(folder / path, data)
    if given:
        save(folder / secret.FILE, given + b"\n", private=True)
    _record(folder, given or secret.create(folder))


def rotate(assignment: Assignment) -> Path | None:
    """Give the assignment a new secret. Returns where the old one is kept, if it had one."""
    folder, kept = assignment.folder, None
    if folder.resolve().parent == SHIPPED.resolve():
        raise UsageError("A shipped assignment has no secret. Copy it with `grader init` first.")
    _ignore_secrets(folder)
    if old := secret.read(folder / secret.FILE):
        kept = folder / f"{secret.FILE}.{secret.fingerprint(old)}"
        save(kept, old + b"\n", private=True)
    _record(folder, secret.create(folder))
    return kept


def _files(shipped: Assignment, address: str | None) -> dict[str, bytes]:
    files = read_tree(shipped.folder)
    files[FILE] = f"#:schema ./{schema.FILE}\n".encode() + files[FILE]
    files[materials.TASK] = with_local_commands(files[materials.TASK])
    files[schema.FILE] = schema.schema_text().encode()
    return files | workflows("validate") | install.files(shipped, address, "pytest", answers=True)


def _record(folder: Path, new: bytes) -> None:
    save(folder / secret.FINGERPRINT_FILE, secret.fingerprint(new) + "\n")


def _ignore_secrets(folder: Path) -> None:
    path = folder / ".gitignore"
    lines = path.read_bytes().splitlines() if path.exists() else []
    if missing := [pattern for pattern in map(str.encode, _IGNORED) if pattern not in lines]:
        save(path, b"".join(line + b"\n" for line in (*lines, *missing)))

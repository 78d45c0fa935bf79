"""The instructor's folder: an assignment's files, with a secret of its own."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.assignment import materials, secret
from grader.assignment.loading import FILE, SHIPPED, Assignment, load
from grader.assignment.reading import read_tree
from grader.authoring import install, schema
from grader.authoring.copies import with_local_commands
from grader.authoring.scripts import workflows
from grader.core.errors import UsageError
from grader.core.phrases import listed
from grader.core.saving import ignore_in_git, save

# Old secrets match the first pattern too, and an autograder zip holds the secret.
_IGNORED = (f"{secret.FILE}*", "autograder.zip", "__pycache__/", ".venv/")


def copy_of(name: str, address: str | None) -> dict[str, bytes]:
    """The files of a shipped assignment, as an instructor's own."""
    shipped = load(str(SHIPPED / name))
    files = read_tree(shipped.folder)
    files[materials.TASK] = with_local_commands(files[materials.TASK])
    return with_tools(files, shipped.config.imports, address, answers=True)


def with_tools(
    files: Mapping[str, bytes], imports: Sequence[str], address: str | None, answers: bool = False
) -> dict[str, bytes]:
    """With the schema for editors, and with what runs `validate` in CI."""
    tools = workflows("validate") | install.files(imports, address, "pytest", answers=answers)
    tools[FILE] = f"#:schema ./{schema.FILE}\n".encode() + files[FILE]
    return {**files, **tools, schema.FILE: schema.schema_text().encode()}


def create(folder: Path, files: Mapping[str, bytes]) -> None:
    """Nothing is written if any file is in the way. A secret in the environment is adopted."""
    wanted = [*files, secret.FILE, secret.FINGERPRINT_FILE]
    if taken := [path for path in wanted if os.path.lexists(folder / path)]:
        raise UsageError(f"{folder} already holds {listed(taken, 3)}. Nothing was written.")
    given = secret.find(folder)
    ignore_in_git(folder, _IGNORED)
    for path, data in files.items():
        save(folder / path, data)
    if given:
        save(folder / secret.FILE, given + b"\n", private=True)
    _record(folder, given or secret.create(folder))


def rotate(assignment: Assignment) -> Path | None:
    """Give the assignment a new secret. Returns where the old one is kept, if it had one."""
    folder, kept = assignment.folder, None
    if assignment.is_shipped:
        raise UsageError("A shipped assignment has no secret. Copy it with `grader init` first.")
    ignore_in_git(folder, _IGNORED)
    if old := secret.read(folder / secret.FILE):
        kept = folder / f"{secret.FILE}.{secret.fingerprint(old)}"
        save(kept, old + b"\n", private=True)
    _record(folder, secret.create(folder))
    return kept


def _record(folder: Path, new: bytes) -> None:
    save(folder / secret.FINGERPRINT_FILE, secret.fingerprint(new) + "\n")

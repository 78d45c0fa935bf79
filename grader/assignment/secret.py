"""The secret from which hidden mazes and their seeds derive.

Its fingerprint is recorded beside the assignment and in each output folder, so that nobody grades
on other mazes unnoticed.
"""

import os
import secrets
from pathlib import Path

from grader.assignment.reading import read_text
from grader.core.errors import UsageError
from grader.core.saving import save
from grader.core.seeds import derive

VARIABLE = "GRADER_SECRET"
FILE = ".grader-secret"
FINGERPRINT_FILE = "secret.fingerprint"


def fingerprint(secret: bytes) -> str:
    return derive(secret, "fingerprint").hex()[:16]


def create(folder: Path) -> bytes:
    """Make a new secret, and keep it in `folder` for this user alone."""
    secret = secrets.token_hex(32).encode()
    save(folder / FILE, secret + b"\n", private=True)
    return secret


def find(assignment: Path, out: Path | None = None, used_in_out: str | None = None) -> bytes | None:
    """The secret of the environment, else of the assignment's folder, else of the output folder.

    None only if no fingerprint is recorded. `used_in_out` is the one that `out` was graded with.
    """
    files = (read(folder / FILE) for folder in (assignment, out) if folder)
    secret = os.fsencode(os.environ.get(VARIABLE, "")).strip() or next(filter(None, files), None)
    recorded = {assignment / FINGERPRINT_FILE: read(assignment / FINGERPRINT_FILE).decode()}
    if out and used_in_out:
        recorded[out] = used_in_out
    for place, expected in recorded.items():
        if expected and (secret is None or fingerprint(secret) != expected):
            problem = "no secret was found" if secret is None else "the one found is different"
            elsewhere = ", or choose another output folder" if place == out else ""
            raise UsageError(
                f"{place} records a secret with the fingerprint {expected}, but {problem}. "
                f"Set {VARIABLE} or copy {FILE} from whoever has it{elsewhere}."
            )
    return secret


def read(path: Path) -> bytes:
    return read_text(path).strip().encode() if path.exists() else b""

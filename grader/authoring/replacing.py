"""Writes a folder for students over an earlier one, and loses nothing that someone has edited."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from grader.assignment import secret
from grader.assignment.materials import SOLUTION
from grader.authoring import install
from grader.core.errors import UsageError
from grader.core.phrases import listed
from grader.core.saving import save

_MANIFEST = f"{install.TOOLS}/handout.json"


def write(out: Path, files: Mapping[str, bytes]) -> None:
    """Replace what an earlier handout wrote there, unless someone has changed it since."""
    earlier = _manifest(out)
    present = {path for path in (*files, *earlier) if os.path.lexists(out / path)}
    known = {path for path in present if _digest_at(out / path) == earlier.get(path)}
    if theirs := (present - known) & files.keys():
        raise UsageError(
            f"{out} already holds {listed(theirs, 3)}, which would be lost. Nothing was written."
        )
    if (out / secret.FILE).exists() or (out / SOLUTION).exists():
        raise UsageError(f"{out} holds a secret or a solution, so it cannot be a handout.")
    for path in known - files.keys():
        (out / path).unlink()
    for path, data in files.items():
        save(out / path, data)
    digests = {path: _digest(data) for path, data in files.items()}
    save(out / _MANIFEST, json.dumps(digests, indent=1) + "\n")


def _manifest(out: Path) -> dict[str, str]:
    try:
        digests = dict(json.loads((out / _MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    inside = out.resolve()
    return {p: d for p, d in digests.items() if (out / p).resolve().is_relative_to(inside)}


def _digest_at(path: Path) -> str:
    return _digest(path.read_bytes()) if path.is_file() else ""


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

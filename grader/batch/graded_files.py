"""Every hand-in that an output folder has graded, each in a zip named by its digest."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from grader.core.errors import HostError
from grader.core.saving import save
from grader.core.zipping import zipped
from grader.intake.files import Files

FOLDER = "graded-files"


def path(out: Path, digest: str) -> Path:
    return out / FOLDER / f"{digest}.zip"


def keep(out: Path, digest: str, contents: Mapping[str, bytes]) -> None:
    save(path(out, digest), zipped(sorted(contents.items())))


def read(out: Path, digest: str) -> dict[str, bytes]:
    """Raises `HostError` unless they are exactly the files that were kept."""
    kept = path(out, digest)
    try:
        with zipfile.ZipFile(kept) as archive:
            contents = {name: archive.read(name) for name in archive.namelist()}
        if Files("", contents).digest != digest:
            raise zipfile.BadZipFile("it was changed")
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise HostError(f"Cannot read {kept}: {error}. Grade that hand-in again.") from error
    return contents

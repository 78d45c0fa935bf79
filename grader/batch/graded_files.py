"""Every hand-in that an output folder has graded, each in a zip named by its digest."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.core.errors import HostError
from grader.core.saving import save
from grader.intake.files import Files

FOLDER = "graded-files"


def path(out: Path, digest: str) -> Path:
    return out / FOLDER / f"{digest}.zip"


def keep(out: Path, digest: str, contents: Mapping[str, bytes]) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(contents.items()):
            archive.writestr(zipfile.ZipInfo(name), content)  # Undated, so the same every time.
    save(path(out, digest), packed.getvalue())


def read(out: Path, digest: str) -> dict[str, bytes]:
    """Raises `HostError` unless they are exactly the files that were kept."""
    kept = path(out, digest)
    try:
        with zipfile.ZipFile(kept) as archive:
            contents = {name: archive.read(name) for name in archive.namelist()}
        if Files("", contents).digest != digest:
            raise zipfile.BadZipFile("it was changed")
    except (OSError, zipfile.BadZipFile) as error:
        raise HostError(f"Cannot read {kept}: {error}. Grade that hand-in again.") from error
    return contents

"""A sandbox: a place for one submission's files, and a way to start runs of them."""

import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from grader.core.errors import HostError
from grader.inside import wire
from grader.intake.files import Files
from grader.sandbox import launch
from grader.sandbox.child import Child
from grader.sandbox.spawned import Interpreters, SpawnedChild

_OUTLINES = 32


@dataclass(frozen=True)
class Protection:
    """What the host gave."""

    landlock: int = 0
    seccomp: bool = False
    jail: bool = False

    @property
    def confined(self) -> bool:
        return self.seccomp and bool(self.landlock or self.jail)

    def __str__(self) -> str:
        if self.landlock:
            return f"Landlock {self.landlock} and seccomp"
        if self.jail:
            return "chroot as an unprivileged user, and seccomp"
        return "unconfined"


class Outlines:
    """What the first run of each recent submission made of its files. It is never opened here."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], bytes] = {}

    def of(self, files: Files) -> bytes:
        return self._kept.get((files.digest, files.entry), b"")

    def keep(self, files: Files, outline: bytes) -> None:
        self._kept[files.digest, files.entry] = outline
        while len(self._kept) > _OUTLINES or sum(map(len, self._kept.values())) > wire.MAX_BYTES:
            del self._kept[next(iter(self._kept))]


class Sandbox:
    """Runs one submission at a time. It starts warming up when made; `prepare` says for what."""

    def __init__(self) -> None:
        self._max_abi = launch.max_landlock()
        self._warm = None if self._max_abi is None else launch.WarmProcess()
        self._scratch = self._warm.scratch if self._warm else launch.make_scratch()
        self._protection = None if self._warm else Protection()
        self._interpreters: Interpreters | None = None
        self._digest = ""
        self.outlines = Outlines()
        self.folder = self._scratch / wire.ROOT / wire.SUBMISSION

    def prepare(self, drivers: Sequence[str], imports: Sequence[str] = ()) -> Self:
        """Name the modules of `grader.inside.drivers` to use, and the imports to allow as well."""
        entries = []
        if imports:
            from grader.sandbox.packages import top_level_entries

            entries = top_level_entries(imports)
        settings = json.dumps(
            {"drivers": drivers, "extras": imports, "entries": entries, "max_abi": self._max_abi}
        )
        if self._warm:
            self._warm.control.send(settings.encode())
        else:
            self.folder.mkdir(parents=True)
            command = launch.command("portable", settings, str(self.folder))
            self._interpreters = Interpreters(command, launch.environment(self._scratch))
        return self

    @property
    def protection(self) -> Protection:
        """Waits until the sandbox is warm."""
        if self._protection is None:
            assert self._warm
            try:
                self._protection = Protection(**json.loads(self._warm.control.recv(1 << 12)))
            except (ValueError, OSError) as error:
                raise HostError(f"the sandbox did not start: {self._warm.close()}") from error
        return self._protection

    @property
    def folder_inside(self) -> str:
        """The submission's folder, as the child spells it."""
        return f"/{wire.SUBMISSION}" if self.protection.jail else str(self.folder)

    def start(self, files: Files, cpu_seconds: float) -> Child:
        """Start a child that can read `files` and no other submission."""
        _ = self.protection
        if files.digest != self._digest:
            self._digest = ""
            self._lay_out(files)
            self._digest = files.digest
        if self._warm:
            from grader.sandbox.forked import ForkedChild

            return ForkedChild(self._warm.control, cpu_seconds)
        assert self._interpreters
        return SpawnedChild(self._interpreters.take(), cpu_seconds)

    def close(self) -> None:
        if self._warm and self._warm.control.fileno() >= 0:
            self._warm.close()
        if self._interpreters:
            self._interpreters.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _lay_out(self, files: Files) -> None:
        """The folder itself stays, because the Landlock rule is tied to it."""
        for entry in self.folder.iterdir():
            (shutil.rmtree if entry.is_dir() else os.unlink)(entry)
        for name, data in sorted(files.contents.items()):
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        if self.protection.jail:  # Its user is not the owner, whatever the umask.
            for path in self.folder.rglob("*"):
                Path.chmod(path, 0o755)

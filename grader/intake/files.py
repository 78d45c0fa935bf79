"""A submission once it has been taken in."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Files:
    """The entry file and everything beside or below it.

    The keys of `contents` are relative POSIX paths that can be written to disk as they are.
    `entry` is one of them, at the top level. `notes` tell the student of choices made for them.
    """

    entry: str
    contents: Mapping[str, bytes]
    notes: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the names and bytes: the same however the files were packed."""
        digest = hashlib.sha256()
        for name, data in sorted(self.contents.items()):
            digest.update(f"{name}\0{len(data)}\0".encode())
            digest.update(data)
        return digest.hexdigest()

"""Zips as lazy folders. Nothing is extracted: a member's name is only ever text."""

import io
import stat
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from grader.core.errors import HostError, Refusal, UsageError
from grader.core.phrases import quoted
from grader.intake.limits import MAX_ZIP_BYTES, MAX_ZIP_ENTRIES, MAX_ZIPS, MEGABYTE
from grader.intake.tree import File, Folder, Link, Node, Special

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # general purpose flags, APPNOTE.TXT 4.4.4
_DIRECTORY_RECORD = b"PK\x01\x02"
_LONGEST_LINK = 4096
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)

_Members = list[tuple[str, zipfile.ZipInfo]]


class Unzipper:
    """Opens one student's zips, which share one allowance however they are nested."""

    def __init__(self) -> None:
        self._zips = self._bytes = self._entries = 0

    def open(self, file: File) -> Folder:
        """Read the zip into memory, so that any fault in parsing it is the zip's own."""
        self._zips += 1
        self._bytes += file.size
        if self._zips > MAX_ZIPS:
            raise Refusal(f"The submission holds more than {MAX_ZIPS} zips.")
        if self._bytes > MAX_ZIP_BYTES:
            raise _too_big(file, f"{MAX_ZIP_BYTES // MEGABYTE} MB")
        data = file.read()
        self._entries += data.count(_DIRECTORY_RECORD)  # the count in the header can lie
        if self._entries > MAX_ZIP_ENTRIES:
            raise _too_big(file, f"{MAX_ZIP_ENTRIES:,} entries")
        return _parse(file.name, data)


def open_download(path: Path) -> Folder:
    """A whole class's zip. Damage to it is never a student's fault."""

    def fault(problem: str) -> HostError:
        return HostError(f"{path} {problem}. Download or pack it again.")

    try:
        return _Archive(zipfile.ZipFile(path), fault).root(path.stem)
    except OSError as error:
        raise HostError(f"Cannot read {path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise UsageError(f"{path} is neither a folder nor a complete zip.") from error


def _too_big(file: File, limit: str) -> Refusal:
    return Refusal(
        f"{quoted(file.name)} is past the limit of {limit} for zips. Zip only your code."
    )


def _parse(name: str, data: bytes) -> Folder:
    def fault(problem: str) -> Refusal:
        return Refusal(f"{quoted(name)} {problem}. Make an ordinary zip and hand that in.")

    try:
        return _Archive(zipfile.ZipFile(io.BytesIO(data)), fault).root(name)
    except _DAMAGE as error:
        raise fault("is damaged or is not a zip") from error


class _Archive:
    def __init__(self, archive: zipfile.ZipFile, fault: Callable[[str], Exception]) -> None:
        self._archive = archive
        self._fault = fault

    def root(self, name: str) -> Folder:
        members = [(_path(info), info) for info in self._archive.infolist()]
        return Folder(name, partial(self._children, members, 0))

    def _children(self, members: _Members, start: int) -> Iterator[Node]:
        """The entries of the folder whose path ends at `start` in each of its members' paths."""
        folders: defaultdict[str, _Members] = defaultdict(list)
        for path, info in members:
            if (slash := path.find("/", start)) >= 0:
                folders[path[start:slash]].append((path, info))
            elif name := path[start:]:
                yield self._leaf(name, info)
        for name, inside in folders.items():
            yield Folder(name or "/", partial(self._children, inside, start + len(name) + 1))

    def _leaf(self, name: str, info: zipfile.ZipInfo) -> Node:
        kind = stat.S_IFMT(info.external_attr >> 16)
        if kind == stat.S_IFLNK:
            return Link(name, lambda: _text(self._read(info, _LONGEST_LINK)))
        if kind in (stat.S_IFIFO, stat.S_IFCHR, stat.S_IFBLK, stat.S_IFSOCK):
            return Special(name)
        return File(name, info.file_size, partial(self._read, info, info.file_size))

    def _read(self, info: zipfile.ZipInfo, size: int) -> bytes:
        if info.flag_bits & _ENCRYPTED:
            raise self._fault("is protected by a password")
        # zipfile bounds the output of these two methods only; a bzip2 bomb would go off in it.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._fault("uses a compression method other than Deflate")
        # Members can share one long stream of empty blocks, which each would read in full.
        if info.compress_size > 2 * size + 1024:
            raise self._fault(f"is damaged at {quoted(info.filename)}")
        try:
            with self._archive.open(info) as member:
                return member.read(size or 1)  # reading nothing would skip the checksum
        except _DAMAGE as error:
            raise self._fault(f"is damaged at {quoted(info.filename)}") from error


def _path(info: zipfile.ZipInfo) -> str:
    """A member's name with plain slashes. A leading slash and `..` stay, to be refused later."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME and name == info.orig_filename:
        name = _text(name.encode("cp437"))  # macOS writes UTF-8 without setting the flag
    name = name.replace("\\", "/")
    inner = "/".join(part for part in name.split("/") if part not in ("", "."))
    return inner and "/" * name.startswith("/") + inner + "/" * name.endswith("/")


def _text(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")

"""An open file whose contents are in memory."""

import io
import os
from collections.abc import Callable
from typing import Any

ACCESS = os.O_RDONLY | os.O_WRONLY | os.O_RDWR


class Handle(io.BufferedIOBase):
    """All handles of one file share `contents`, so each sees at once what another wrote."""

    name: Any = ""
    mode = ""

    def __init__(
        self,
        contents: bytearray,
        flags: int,
        make_room: Callable[[int], None],
        descriptor_of: Callable[["Handle"], int],
    ) -> None:
        self.contents = contents
        self._flags, self._make_room, self._descriptor_of = flags, make_room, descriptor_of
        self._position = len(contents) if flags & os.O_APPEND else 0

    def readable(self) -> bool:
        return self._flags & ACCESS != os.O_WRONLY

    def writable(self) -> bool:
        return self._flags & ACCESS != os.O_RDONLY

    def seekable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor_of(self)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, len(self.contents))[whence]
        if position < 0:
            raise OSError("a position in a file cannot be negative")
        self._position = position
        return position

    def read(self, size: int | None = -1) -> bytes:
        self._check(self.readable(), "read")
        end = None if size is None or size < 0 else self._position + size
        data = bytes(self.contents[self._position : end])
        self._position += len(data)
        return data

    read1 = read

    def readline(self, size: int | None = -1) -> bytes:
        end = self.contents.find(b"\n", self._position) + 1 or len(self.contents)
        length = max(0, end - self._position)
        return self.read(length if size is None or size < 0 else min(size, length))

    def write(self, buffer: Any) -> int:
        self._check(self.writable(), "write")
        data = buffer if isinstance(buffer, bytes) else memoryview(buffer).tobytes()
        if self._flags & os.O_APPEND:
            self._position = len(self.contents)
        self._make_room(len(data))
        self._pad_to(self._position)
        self.contents[self._position : self._position + len(data)] = data
        self._position += len(data)
        return len(data)

    def truncate(self, size: int | None = None) -> int:
        self._check(self.writable(), "truncate")
        size = self._position if size is None else size
        self._pad_to(size)
        del self.contents[size:]
        return size

    def _pad_to(self, size: int) -> None:
        if (missing := size - len(self.contents)) > 0:
            self._make_room(missing)
            self.contents += bytes(missing)

    def _check(self, allowed: bool, action: str) -> None:
        if self.closed:
            raise ValueError(f"cannot {action}: the file is closed")
        if not allowed:
            raise io.UnsupportedOperation(f"cannot {action}: the file was not opened for that")

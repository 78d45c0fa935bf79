"""A running child, as the conversation sees it on any platform."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

from grader.inside import wire

GRACE_SECONDS = 2.0
_KEPT_BYTES = 1 << 14

StopCause = Literal["cpu", "asleep", "wall", "steps", "threads"]


class Stopped(Exception):
    """The run passed a limit that the parent holds."""

    def __init__(self, cause: StopCause) -> None:
        self.cause = cause


class Forgery(Exception):
    """The child sent what no honest run can. The message is the grader's own."""


@dataclass(frozen=True)
class Exit:
    code: int
    """Negative for a signal."""
    cpu_seconds: float
    peak_mb: float
    killed_by_host: bool = False


class Output:
    """The head and tail of what a child prints, in bounded memory."""

    def __init__(self) -> None:
        self.head = self.tail = b""
        self.dropped = 0

    def add(self, chunk: bytes) -> None:
        room = _KEPT_BYTES - len(self.head)
        self.head += chunk[:room]
        tail = self.tail + chunk[room:]
        self.tail = tail[-_KEPT_BYTES:]
        self.dropped += len(tail) - len(self.tail)


class Child(ABC):
    def __init__(self) -> None:
        self.output = Output()
        self._received = bytearray()

    def receive(self) -> tuple[int, bytes] | None:
        """The next message's kind and body, or None once the child has hung up."""
        received, start = self._received, wire.HEADER.size
        while True:
            if len(received) >= start:
                kind, length = wire.HEADER.unpack_from(received)
                if length > wire.MAX_BYTES:
                    raise Forgery(f"Your answer is larger than {wire.MAX_BYTES >> 20} MB.")
                if len(received) >= start + length:
                    body = bytes(received[start : start + length])
                    del received[: start + length]
                    return kind, body
            if not (chunk := self._read()):
                return None
            received += chunk

    @abstractmethod
    def send(self, kind: int, body: bytes) -> None:
        """Never blocks, whether or not the child reads."""

    @abstractmethod
    def finish(self, *, trace: bool = False) -> Exit:
        """End the child and collect its output. With `trace`, first ask which line it is on."""

    @abstractmethod
    def _read(self) -> bytes:
        """Wait for more of the channel, which is empty at its end, or raise `Stopped`."""

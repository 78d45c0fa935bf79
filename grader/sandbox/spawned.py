"""The portable child: a fresh interpreter, held to a wall-clock limit and nothing else.

It needs no `fork`, `resource` or `poll`, so a student can run `check` on macOS and Windows.
"""

import contextlib
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import IO

from grader.inside import wire
from grader.sandbox.child import Child, Exit, Stopped

_START_UP_SECONDS = 60.0
_EXIT_SECONDS = 1.0
_STARTED_AHEAD = min(3, (os.cpu_count() or 1) - 1)


class Interpreters:
    """Starts each a few runs before it is needed, since starting takes longer than most runs."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        self._command, self._environment = command, environment
        self._waiting = deque([self._start()])

    def take(self) -> subprocess.Popen[bytes]:
        while len(self._waiting) <= _STARTED_AHEAD:
            self._waiting.append(self._start())
        return self._waiting.popleft()

    def close(self) -> None:
        while self._waiting:
            with self._waiting.pop() as process:
                process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            self._command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=self._environment
        )


class SpawnedChild(Child):
    def __init__(self, process: subprocess.Popen[bytes], seconds: float) -> None:
        super().__init__()
        self._process = process
        self._seconds = seconds
        self._began: float | None = None
        self._incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        _thread(self._write, self._process.stdin)
        _thread(_pump, self._process.stdout, self._incoming.put)
        self._printer = _thread(_pump, self._process.stderr, self.output.add)

    def send(self, kind: int, body: bytes) -> None:
        self._outgoing.put(wire.pack(kind, body))

    def finish(self, *, trace: bool = False) -> Exit:
        seconds = time.monotonic() - self._began if self._began else 0.0
        if trace and sys.platform != "win32":
            self._process.send_signal(signal.SIGXCPU)
        self._printer.join(_EXIT_SECONDS)
        self._process.kill()
        self._outgoing.put(b"")
        return Exit(self._process.wait(), seconds, 0.0)

    def _read(self) -> bytes:
        left = self._began + self._seconds - time.monotonic() if self._began else _START_UP_SECONDS
        if left > 0:
            with contextlib.suppress(queue.Empty):
                chunk = self._incoming.get(timeout=left)
                self._began = self._began or time.monotonic()
                return chunk
        raise Stopped("cpu")

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while message := self._outgoing.get():
                while message:
                    message = message[pipe.write(message) :]


def _pump(pipe: IO[bytes], deliver: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(1 << 16):
            deliver(chunk)
    deliver(b"")


def _thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread

"""A child forked from the warm process, watched from outside.

Three pipes join it to this process: one each way for the channel, and one for what it prints.
Its limits count CPU time and time asleep, so a busy machine costs it nothing.
"""

import contextlib
import os
import select
import signal
import socket
import time

from grader.errors import HostError
from grader.inside import wire
from grader.sandbox.child import Child, Exit, Forgery, Stopped

MAX_THREADS = 64
_TICK_SECONDS = 0.1
_WALL_FACTOR = 5
_TRACE_SECONDS = 1.0
_CHUNK = 1 << 16
_PF_SIGNALED = 0x400  # Among a task's flags: "killed by a signal", in linux/sched.h.


class ForkedChild(Child):
    def __init__(self, control: socket.socket, cpu_seconds: float) -> None:
        super().__init__()
        self._control = control
        self._unsent = bytearray()
        self._hung_up = False
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            their_input, self._outgoing = _pipe(theirs, ours)
            self._incoming, their_output = _pipe(ours, theirs)
            self._printed, their_print = _pipe(ours, theirs)
            socket.send_fds(control, [b"f"], [their_input, their_output, their_print])
            (self._pid,) = wire.PID.unpack(self._answer())
            self._pipes = ours.pop_all()
        os.set_blocking(self._outgoing, False)
        self._poll = select.poll()
        self._poll.register(self._incoming, select.POLLIN)
        self._poll.register(self._printed, select.POLLIN)
        self._watch = _Watch(self._pid, cpu_seconds)

    def send(self, kind: int, body: bytes) -> None:
        if self._unsent:
            raise Forgery("It sent requests to the grader without reading the replies.")
        self._unsent += wire.pack(kind, body)
        self._write()
        if self._unsent:
            self._poll.register(self._outgoing, select.POLLOUT)

    def finish(self, *, trace: bool = False) -> Exit:
        with self._pipes:
            if trace:
                self._trace()
            # A child that merely closed its channel is still alive, and is killed next.
            dying = self._hung_up and _was_signalled(self._pid)
            self._control.send(b"w")
            code, cpu_seconds, peak_kib = wire.EXIT.unpack(self._answer())
            while self._collect_output():
                pass
        return Exit(code, cpu_seconds, peak_kib / 1024, dying and code == -signal.SIGKILL)

    def _read(self) -> bytes:
        while True:
            events = self._poll.poll(_TICK_SECONDS * 1000)
            self._watch.check()
            for descriptor, _ in events:
                if descriptor == self._incoming:
                    chunk = os.read(descriptor, _CHUNK)
                    self._hung_up = not chunk
                    return chunk
                if descriptor == self._outgoing:
                    self._write()
                    busy = bool(self._unsent)
                else:
                    busy = self._collect_output()
                if not busy:
                    self._poll.unregister(descriptor)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._outgoing, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()

    def _collect_output(self) -> bool:
        chunk = os.read(self._printed, _CHUNK)
        self.output.add(chunk)
        return bool(chunk)

    def _trace(self) -> None:
        os.kill(self._pid, signal.SIGXCPU)
        poll = select.poll()
        poll.register(self._printed, select.POLLIN)
        end = time.monotonic() + _TRACE_SECONDS
        while (left := end - time.monotonic()) > 0:
            if not (poll.poll(left * 1000) and self._collect_output()):
                return

    def _answer(self) -> bytes:
        if not (answer := self._control.recv(64)):
            raise HostError("the sandbox's warm process ended")
        return answer


def _pipe(reader: contextlib.ExitStack, writer: contextlib.ExitStack) -> tuple[int, int]:
    reading, writing = os.pipe()
    reader.callback(os.close, reading)
    writer.callback(os.close, writing)
    return reading, writing


def _stat(pid: int) -> list[bytes]:
    """The fields of proc_pid_stat(5), from the third on."""
    with open(f"/proc/{pid}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()


def _was_signalled(pid: int) -> bool:
    return bool(int(_stat(pid)[6]) & _PF_SIGNALED)


class _Watch:
    """Samples a process once a tick. Waiting for a processor is never held against it."""

    def __init__(self, pid: int, cpu_seconds: float) -> None:
        self._pid = pid
        self._limit = cpu_seconds
        self._looked = time.monotonic()
        self._cpu = self._asleep = self._blocked = 0.0

    def check(self) -> None:
        now = time.monotonic()
        if now - self._looked < _TICK_SECONDS:
            return
        # A longer gap means that this process was held up too, as when a laptop sleeps.
        elapsed, self._looked = min(now - self._looked, 2 * _TICK_SECONDS), now
        runnable, cpu, threads = self._sample()
        worked, self._cpu = cpu - self._cpu, cpu
        if not runnable:
            self._blocked += max(0.0, elapsed - worked)
            self._asleep += 0.0 if worked else elapsed
        if threads > MAX_THREADS:
            raise Stopped("threads")
        if cpu > self._limit:
            raise Stopped("cpu")
        if self._asleep > self._limit:
            raise Stopped("asleep")
        if self._blocked > _WALL_FACTOR * self._limit:
            raise Stopped("wall")

    def _sample(self) -> tuple[bool, float, int]:
        fields = _stat(self._pid)
        ticks = int(fields[11]) + int(fields[12])
        return fields[0] == b"R", ticks / os.sysconf("SC_CLK_TCK"), int(fields[17])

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

from grader.core.errors import HostError
from grader.inside import wire
from grader.sandbox.child import Child, Exit, Forgery
from grader.sandbox.watch import TICK_SECONDS, Watch, was_signalled

_TRACE_SECONDS = 1.0
_CHUNK = 1 << 16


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
        self._watch = Watch(self._pid, cpu_seconds)

    def send(self, kind: int, body: bytes) -> None:
        if self._unsent:
            raise Forgery("Your code sent requests to the grader and did not read the replies.")
        self._unsent += wire.pack(kind, body)
        self._write()
        if self._unsent:
            self._poll.register(self._outgoing, select.POLLOUT)

    def finish(self, *, trace: bool = False) -> Exit:
        with self._pipes:
            self._watch.release()
            if trace:
                self._trace()
            # A child that merely closed its channel is still alive, and is killed next.
            dying = self._hung_up and was_signalled(self._pid)
            self._control.send(b"w")
            code, cpu_seconds, peak_kib = wire.EXIT.unpack(self._answer())
            while self._collect_output():
                pass
        return Exit(code, cpu_seconds, peak_kib / 1024, dying and code == -signal.SIGKILL)

    def _read(self) -> bytes:
        while True:
            events = self._poll.poll(TICK_SECONDS * 1000)
            self._watch.check()
            for descriptor, _ in events:
                if descriptor == self._incoming:
                    chunk = os.read(descriptor, _CHUNK)
                    self._hung_up = not chunk
                    self._watch.heard()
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

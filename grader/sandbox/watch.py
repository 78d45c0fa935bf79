"""Watches a child from outside, through /proc: its limits, and which processor it runs on."""

import contextlib
import os
import time

from grader.sandbox.child import Stopped

MAX_THREADS = 64
TICK_SECONDS = 0.1
_WALL_FACTOR = 5
_PF_SIGNALED = 0x400  # Among a task's flags: "killed by a signal", in linux/sched.h.
_TALKATIVE = 100
"""After this many messages, as under a hard budget, the two ends share a processor."""
_STILL_TALKATIVE = 500
"""They part again after a tick with fewer."""


def _stat(pid: int) -> list[bytes]:
    """The fields of proc_pid_stat(5), from the third on."""
    with open(f"/proc/{pid}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()


def was_signalled(pid: int) -> bool:
    return bool(int(_stat(pid)[6]) & _PF_SIGNALED)


class Watch:
    """Samples a process once a tick. Waiting for a processor is never held against it."""

    def __init__(self, pid: int, cpu_seconds: float) -> None:
        self._pid = pid
        self._limit = cpu_seconds
        self._looked = time.monotonic()
        self._cpu = self._asleep = self._blocked = 0.0
        self._messages = self._messages_seen = 0
        self._allowed: set[int] | None = None

    def heard(self) -> None:
        """Note a message. Taking turns on one processor is far quicker than waking another."""
        self._messages += 1
        if self._messages == _TALKATIVE:
            self._share_processor()

    def release(self) -> None:
        """Let both ends run anywhere again."""
        if allowed := self._allowed:
            self._allowed = None
            os.sched_setaffinity(0, allowed)
            with contextlib.suppress(OSError):
                os.sched_setaffinity(self._pid, allowed)

    def check(self) -> None:
        now = time.monotonic()
        if now - self._looked < TICK_SECONDS:
            return
        # A longer gap means that this process was held up too, as when a laptop sleeps.
        elapsed, self._looked = min(now - self._looked, 2 * TICK_SECONDS), now
        if self._messages - self._messages_seen < _STILL_TALKATIVE:
            self.release()
        self._messages_seen = self._messages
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

    def _share_processor(self) -> None:
        with contextlib.suppress(OSError):  # A container may not let us move the jail's user.
            processor, allowed = {int(_stat(self._pid)[36])}, os.sched_getaffinity(0)
            os.sched_setaffinity(self._pid, processor)
            self._allowed = allowed
            os.sched_setaffinity(0, processor)

    def _sample(self) -> tuple[bool, float, int]:
        fields = _stat(self._pid)
        ticks = int(fields[11]) + int(fields[12])
        return fields[0] == b"R", ticks / os.sysconf("SC_CLK_TCK"), int(fields[17])

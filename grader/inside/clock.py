"""The step clock: Python's clocks show a time that passes with the agent's steps.

It only informs the agent. The parent stops a run by real CPU time.
"""

import _thread
import datetime
import math
import os
import queue  # noqa: F401  It binds the real clock when imported, as `threading` does.
import threading
import time
import types
from collections.abc import Callable, Hashable
from typing import Any, Self

from grader.inside.stepper import Stepper

REAL = types.SimpleNamespace(**vars(time))

_EPOCH = 1_700_000_000.0
_UPTIME = 1000.0
_TICK = 1e-6
_CPU_LEAD = 1.0
"""Seconds that CPU time may run ahead. Below the 2 s of grace, so a deadline is still met."""
_LOOK_SECONDS = 0.02
_IDLE_LOOKS = 10


class StepClock:
    def __init__(self, stepper: Stepper, seconds_per_step: float) -> None:
        self._stepper, self._steps = stepper, stepper.steps
        self._seconds_per_step = seconds_per_step
        self._extra = 0.0
        self._follows_cpu = False
        self._waited = False
        self._readings = (0.0, 0.0)
        self._steps_when_read = 0
        self._timers: dict[Hashable, tuple[float, Callable[[], None]]] = {}
        self._next_due = math.inf
        self.start_counting_cpu()

    def start_counting_cpu(self) -> None:
        """Leave start-up aside."""
        self._cpu_origin: float = REAL.process_time()
        self._wall_origin: float = REAL.monotonic()

    def elapsed(self) -> float:
        """A reading by the agent, which takes a little time."""
        self._extra += _TICK
        now, steps = self.now(), self._steps()
        if steps != self._steps_when_read and not self._follows_cpu:
            self._steps_when_read, self._readings = steps, (self._readings[1], now)
        return now

    def now(self) -> float:
        if self._follows_cpu:
            return self._extra + self._cpu()
        now = self._steps() * self._seconds_per_step + self._extra
        # Wall time bounds CPU time from above, and costs no system call.
        if REAL.monotonic() - self._wall_origin > now + _CPU_LEAD < self._cpu():
            self._follows_cpu, self._extra = True, 0.0
            return self._cpu()
        return now

    def note_real_time(self) -> None:
        self._waited = True

    def call_later(self, seconds: float, key: Hashable, action: Callable[[], None]) -> float:
        """Have `action` run before the first step after so many seconds. Return when it is due."""
        self._timers[key] = (due := self.now() + seconds), action
        self._next_due = min(self._next_due, due)
        if self._stepper.before_step is None:
            self._stepper.call_before_each_step(self._run_due)
            _thread.start_new_thread(self._run_timers_without_steps, ())
        return due

    def cancel(self, key: Hashable) -> None:
        self._timers.pop(key, None)

    def report(self) -> dict[str, Any]:
        """Whether real time had a say, and the last two readings that had steps between them."""
        return {"real": self._follows_cpu or self._waited, "readings": self._readings}

    def sleep(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            REAL.sleep(seconds)  # Raises what Python would.
        end = self.elapsed() + seconds
        if threading.active_count() > 1:
            self._let_threads_work(end, REAL.monotonic() + seconds)
        if threading.current_thread() is threading.main_thread():
            while (due := self._next_due) <= end:
                self._extra += max(0.0, due - self.now()) + _TICK
                self._run_due()
            self._extra += max(0.0, end - self.elapsed())

    def time(self) -> float:
        return _EPOCH + self.elapsed()

    def monotonic(self) -> float:
        return _UPTIME + self.elapsed()

    def clock_gettime(self, clock: int) -> float:
        return self.time() if clock == 0 else self.monotonic()

    def times(self) -> os.times_result:
        return os.times_result((self.elapsed(), 0.0, 0.0, 0.0, self.monotonic()))

    def install(self) -> None:
        """Replace the clocks with bound methods, which stay unbound as class attributes."""
        readers: dict[str, Callable[..., float]] = {
            "time": self.time,
            "monotonic": self.monotonic,
            "perf_counter": self.monotonic,
            "process_time": self.elapsed,
            "thread_time": self.elapsed,
            "clock_gettime": self.clock_gettime,
        }
        for name, reader in readers.items():
            setattr(time, name, reader)
            setattr(time, f"{name}_ns", types.MethodType(_nanoseconds, reader))
        vars(time)["sleep"] = self.sleep
        vars(os)["times"] = self.times
        vars(datetime)["datetime"] = _Datetime

    def _cpu(self) -> float:
        return float(REAL.process_time()) - self._cpu_origin

    def _run_due(self) -> None:
        if (now := self.now()) < self._next_due:
            return
        try:
            for key, (due, action) in sorted(self._timers.items(), key=lambda item: item[1][0]):
                if due <= now and self._timers.pop(key, None) is not None:
                    action()
        finally:  # A signal's handler may raise.
            self._next_due = min((due for due, _ in list(self._timers.values())), default=math.inf)

    def _run_timers_without_steps(self) -> None:
        """An agent that computes or waits, and takes no step, gets its timers by real time."""
        idle, cpu = 0, self._cpu()
        while True:
            REAL.sleep(_LOOK_SECONDS)
            before, cpu = cpu, self._cpu()
            waits = cpu - before < _LOOK_SECONDS / 20 and not self._stepper.awaits_parent
            idle = idle + 1 if waits and self._timers else 0
            if idle > _IDLE_LOOKS:
                self._waited = True
                self._extra += _LOOK_SECONDS
            if self.now() >= self._next_due and (self._follows_cpu or idle > _IDLE_LOOKS):
                self._run_due()

    def _let_threads_work(self, end: float, real_end: float) -> None:
        self._waited = True
        while self.elapsed() < end and REAL.monotonic() < real_end:
            REAL.sleep(0.001)


def _nanoseconds(reader: Callable[..., float], *arguments: int) -> int:
    return int(reader(*arguments) * 1e9)


class _Datetime(datetime.datetime):
    """`datetime.now` reads the system's clock directly, and its class cannot be patched."""

    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> Self:
        return cls.fromtimestamp(time.time(), tz)

    @classmethod
    def utcnow(cls) -> Self:
        return cls.now(datetime.UTC).replace(tzinfo=None)


_Datetime.__name__ = _Datetime.__qualname__ = "datetime"
_Datetime.__module__ = "datetime"

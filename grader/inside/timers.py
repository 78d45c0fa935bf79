"""Makes `threading.Timer`, `signal.alarm` and `signal.setitimer` follow the step clock."""

import math
import signal
import sys
import threading
from typing import Any

from grader.inside.clock import StepClock

_RealTimer = threading.Timer
_start_thread = threading.Thread.start
_PATIENCE_SECONDS = 2.0
"""How long the agent is held up while a timer's function runs."""


def install(clock: StepClock) -> None:
    def start_and_note(thread: threading.Thread) -> None:
        clock.note_real_time()  # How far a thread gets depends on the machine's load.
        _start_thread(thread)

    _Timer.clock = clock
    vars(threading)["Timer"] = _Timer
    threading.Thread.start = start_and_note  # type: ignore[assignment, method-assign]
    if sys.platform != "win32":
        alarms = _Alarms(clock)
        vars(signal).update(alarm=alarms.alarm, setitimer=alarms.set, getitimer=alarms.get)


class _Timer(_RealTimer):
    """Its thread starts only when it is due, and the agent waits for that thread to finish."""

    clock: StepClock
    _due: float | None = None

    def start(self) -> None:
        if type(self).run is not _RealTimer.run:  # A subclass that waits in its own way.
            super().start()
        else:
            self._due = self.clock.call_later(self.interval, self, self._go_off)

    def cancel(self) -> None:
        super().cancel()
        self.clock.cancel(self)
        self._due = None

    def is_alive(self) -> bool:
        return self._due is not None or super().is_alive()

    def join(self, timeout: float | None = None) -> None:
        if self._due is not None:
            left = max(0.0, self._due - self.clock.now())
            self.clock.sleep(left if timeout is None else min(left, timeout))
        if self.ident is not None:
            super().join(timeout)

    def _go_off(self) -> None:
        self.interval = 0
        _start_thread(self)
        self._due = None
        super().join(_PATIENCE_SECONDS)
        if super().is_alive():
            self.clock.note_real_time()


_Timer.__name__ = _Timer.__qualname__ = "Timer"


class _Alarms:
    """The process's three interval timers, which all count the step clock's time."""

    def __init__(self, clock: StepClock) -> None:
        self._clock = clock
        self._armed: dict[int, tuple[float, float]] = {}
        self._signals: dict[int, Any] = {
            signal.ITIMER_REAL: signal.SIGALRM,
            signal.ITIMER_VIRTUAL: signal.SIGVTALRM,
            signal.ITIMER_PROF: signal.SIGPROF,
        }

    def alarm(self, seconds: int) -> int:
        return math.ceil(self.set(signal.ITIMER_REAL, seconds)[0])

    def get(self, which: int) -> tuple[float, float]:
        due, interval = self._armed.get(which, (0.0, 0.0))
        return max(0.0, due - self._clock.now()), interval

    def set(self, which: int, seconds: float, interval: float = 0.0) -> tuple[float, float]:
        number, before = self._signals[which], self.get(which)

        def go_off() -> None:
            self.set(which, interval, interval)
            signal.pthread_kill(threading.main_thread().ident or 0, number)

        self._clock.cancel(which)
        self._armed.pop(which, None)
        if seconds > 0:
            self._armed[which] = self._clock.call_later(seconds, which, go_off), interval
        return before

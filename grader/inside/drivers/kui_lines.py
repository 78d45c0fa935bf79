"""Finds the lines that a learner executes between one step and the update of its table."""

import inspect
import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from grader.inside.crash import Place, own_places

_MOST_EVENTS = 2000


class UpdateLines:
    """`found` ends with the line that changed the table. It stays empty if none is seen to."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._executed: list[Place] = []
        self._latest: dict[FrameType, Place] = {}
        """The line that each followed frame is in."""
        self.found: list[Place] = []

    def follow(self, read: Callable[[], float]) -> None:
        """Call it as a step is taken. `read` gives the entry that this step should update."""
        if self.found or sys.gettrace() is not None:
            return
        self._read, self._old, self._executed = read, read(), []
        frame = inspect.currentframe()
        while frame := frame and frame.f_back:
            frame.f_trace = frame.f_trace or self._enter(frame)
        sys.settrace(self._enter)

    def stop(self) -> None:
        if sys.gettrace() == self._enter:
            sys.settrace(None)
        while self._latest:
            self._latest.popitem()[0].f_trace = None

    def _enter(self, frame: FrameType, *event: Any) -> Any:
        if not frame.f_code.co_filename.startswith(self._folder + os.sep):
            return None
        self._latest[frame] = self._place(frame)
        return self._line

    def _line(self, frame: FrameType, event: str, argument: Any) -> None:
        try:
            if self._read() != self._old:
                self.found = [*self._executed, self._latest[frame]]
            is_over = bool(self.found) or len(self._executed) > _MOST_EVENTS
        except Exception:  # The table has changed its form.
            is_over = True
        if is_over:
            self.stop()
        elif event == "line":
            self._latest[frame] = self._place(frame)
            self._executed.append(self._latest[frame])

    def _place(self, frame: FrameType) -> Place:
        return own_places([(frame.f_code.co_filename, frame.f_lineno)], self._folder)[0]

"""Finds where the student's code returned its answer. It slows the run, so it is used only when a
run is repeated to explain a wrong answer."""

import os
import sys
from types import CodeType, FrameType
from typing import Any

from grader.inside import crash


class Returns:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._inside = False
        self._called: set[CodeType] = set()
        self.last: dict[str, Any] | None = None
        """Of the last call from the grader, unless that function was called again and again."""
        sys.settrace(self._enter)

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if self._inside or not code.co_filename.startswith(self._folder + os.sep):
            return None
        self._inside, frame.f_trace_lines = True, False
        return self._leave

    def _leave(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "return":
            self._inside, code = False, frame.f_code
            if code in self._called:
                self.last = None
            elif not code.co_name.startswith(("<", "__")):
                self._called.add(code)
                self.last = {
                    "file": crash.own_places([(code.co_filename, 0)], self._folder)[0][0],
                    "defined_at": code.co_firstlineno,
                    "line": frame.f_lineno,
                    "is_none": value is None,
                }
        return self._leave

"""Watches a submission's own lines while it runs, for the search for a fix.

The request names the files, and how many lines they may execute, which ends an endless loop at
the same place on any machine. With a `stride`, the values of the variables are noted at each line
on a sample of the steps, and on any `steps` that it names. With `watches`, given statements are
evaluated there instead, but not carried out. The report is advice: the parent proves a fix by runs
that are not traced.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NoReturn

from grader.inside import variables
from grader.inside.crash import OverBudget

_DRIVERS = os.path.join(os.path.dirname(__file__), "drivers")
_MAX_VISITS, _LATER_VISITS = 20, (2, 5, 6)
_MAX_STEPS = 2000
_COUNTED_LINES = 1500
"""Without a stride, only so many are counted one by one. They tell how far a crashing run got."""
_LINES_A_LOOK, _HUGE = 2048, 1e9
_EACH_ENDING = 2
"""So many terminated steps are sampled whatever the stride, and so many truncated ones."""
_PLANNERS_VISITS = frozenset((1, 2, 7, 23, 61, 110, 173, 290, 431, 1013))

Hook = Callable[[FrameType, str, Any], Any]
Place = tuple[str, int]


class Tracer:
    """It starts when it is made, and stops when it reports."""

    def __init__(
        self, request: dict[str, Any], folder: str, end_run: Callable[[BaseException], NoReturn]
    ) -> None:
        self._end_run = end_run
        self._files = {os.path.join(folder, *name.split("/")): name for name in request["files"]}
        self._allowed: int = request["lines"]
        self._left = self._allowed
        self._stride: int = request.get("stride", 0)
        self._chosen = set(request.get("steps", ()))
        self._counted_until = 0 if self._stride else max(0, self._allowed - _COUNTED_LINES)
        self._watches = {
            (file, line): [variables.compiled(statement) for statement in statements]
            for file, line, statements in request.get("watches", ())
        }
        self._counts: Counter[Place] = Counter()
        self._visits: dict[Place, list[dict[str, Any]]] = {}
        self._kinds: dict[Place, dict[str, str]] = {}
        self._steps: list[list[Any]] = []
        self._endings: Counter[tuple[Any, Any]] = Counter()
        self._current: Any = None
        self._first: Any = None
        self._just_reset, self._sampled = False, True
        self._noted: Counter[tuple[CodeType, int]] = Counter()
        self._is_planner: bool = request.get("plans", False)
        self._diverged, self._largest = False, 0.0
        self._hook = self._line
        sys.settrace(self._enter)

    def report(self) -> bytes:
        sys.settrace(None)
        lines = [
            {
                "file": self._files[path],
                "line": line,
                "count": count,
                "kinds": self._kinds.get((path, line), {}),
                "visits": self._visits.get((path, line), []),
            }
            for (path, line), count in self._counts.items()
            if line
        ]
        used = {"executed": self._allowed - self._left, "ran_out": self._left < 0}
        used["diverged"] = self._diverged
        return json.dumps({**used, "steps": self._steps, "lines": lines}).encode()

    def _enter(self, frame: FrameType, event: str, argument: Any) -> Hook | None:
        code = frame.f_code
        if code.co_filename in self._files:
            return self._hook
        if self._stride and code.co_name in ("step", "reset"):
            return self._world if code.co_filename.startswith(_DRIVERS) else None
        return None

    def _line(self, frame: FrameType, event: str, argument: Any) -> Hook:
        self._left = left = self._left - 1
        if left < 0 or (not left % _LINES_A_LOOK and self._has_diverged(frame)):
            self._end_run(OverBudget())
        if left >= self._counted_until and event == "line":
            place = frame.f_code.co_filename, frame.f_lineno
            self._counts[place] += 1
            if self._stride and self._is_sampled(frame, self._counts[place]):
                self._note(frame, place)
        return self._hook

    def _has_diverged(self, frame: FrameType) -> bool:
        """A huge number that stays as it is may stand for infinity, so it must also grow."""
        if self._is_planner and (size := variables.largest(frame)) > _HUGE:
            self._diverged, self._largest = size > self._largest > 0, size
        return self._diverged

    def _is_sampled(self, frame: FrameType, count: int) -> bool:
        """A line's first visit in each sampled step, and for watches some later ones."""
        earlier = self._noted[frame.f_code, frame.f_lineno]
        self._noted[frame.f_code, frame.f_lineno] += 1
        if earlier == 1 and frame.f_code.co_name.endswith(("comp>", "genexpr>")):
            return not self._watches  # Its own names have no values until its second round.
        if self._current is None:  # A planner takes no steps.
            return not earlier or count in _PLANNERS_VISITS
        is_due = not earlier or (earlier in _LATER_VISITS and bool(self._watches))
        return is_due and (self._sampled or count <= 2)

    def _world(self, frame: FrameType, event: str, result: Any) -> Hook:
        """Follow the environment, in the form that Gymnasium gives it."""
        if event != "return" or not isinstance(result, tuple) or _is_inner_call(frame):
            return self._world
        if frame.f_code.co_name == "step" and len(result) == 5:
            self._stepped(frame.f_locals.get("action"), *result[:4])
        elif len(result) == 2 and isinstance(result[1], dict):
            self._current = self._first = variables.plain(result[0])
            self._just_reset = True
        self._noted.clear()
        return self._world

    def _stepped(self, action: Any, state: Any, reward: Any, *ending: Any) -> None:
        step = [self._current, *map(variables.plain, (action, reward, state)), *map(bool, ending)]
        self._current, self._just_reset = step[3], False
        if len(self._steps) == _MAX_STEPS:
            self._sampled, self._stride = False, 0
            return
        self._steps.append([*step, self._first])
        self._endings[step[4], step[5]] += 1
        so_far = self._endings[step[4], step[5]]
        is_rare = so_far <= _EACH_ENDING or (any(ending) and so_far % _EACH_ENDING == 0)
        self._sampled = is_rare or len(self._steps) % self._stride == 0
        self._sampled |= len(self._steps) in self._chosen

    def _note(self, frame: FrameType, place: Place) -> None:
        visits, name = self._visits.setdefault(place, []), frame.f_code.co_name
        is_chosen = len(self._steps) in self._chosen and len(visits) < _MAX_STEPS
        if len(visits) >= _MAX_VISITS and not is_chosen:
            return
        if self._watches and (self._files[place[0]], place[1]) not in self._watches:
            return
        visit: dict[str, Any] = {"steps": len(self._steps), "just_reset": self._just_reset}
        visit["current"] = self._current
        if not self._watches:
            visit["values"] = variables.read(frame, self._kinds.setdefault(place, {}))
        elif watches := self._watches.get((self._files[place[0]], place[1])):
            names = frame.f_globals | frame.f_locals
            visit["watched"] = [variables.evaluated(code, names) for code in watches]
        if name == "<module>" or name[0] != "<":  # A comprehension gives only its names' kinds.
            visits.append(visit)


def _is_inner_call(frame: FrameType) -> bool:
    """Whether a subclass's method of the same name has called this one."""
    caller = frame.f_back
    if caller is None or caller.f_code.co_name != frame.f_code.co_name:
        return False
    return caller.f_locals.get("self") is frame.f_locals.get("self")

"""Says in the grader's own words why a run gave no answer.

A reason is shown for hidden runs too, so nothing that the child wrote goes into one.
"""

import builtins
import signal
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from grader.core.records import Failure, FailureStatus, Frame, Frozen
from grader.core.settings import Limits
from grader.inside.cells import as_written
from grader.intake.files import Files
from grader.sandbox.child import Exit, StopCause
from grader.sandbox.transcript import plain

_OUR_KILL = 9
_MAX_FRAMES = 6
_CONTEXT_LINES = 2
_MAX_LINE = 200
_NEAR_MEMORY_LIMIT = 0.8
_SIGNS_OF_NO_MEMORY = {"SystemError", "ImportError", "RuntimeError", "OSError"}
_STANDARD = {
    *(name for name in vars(builtins) if name.endswith(("Error", "Exception", "Warning"))),
    "KeyboardInterrupt",
    "StopIteration",
    "NeedsResetError",
    "ResetImpossibleError",
}

_EXCEPTIONS: dict[str, tuple[str, str]] = {
    "SyntaxError": ("Python could not read the file: {name}{at}.", "Run it yourself first."),
    "SystemExit": (
        "It called exit{at} instead of returning an answer.",
        'Keep scripts and trials under `if __name__ == "__main__":`.',
    ),
    "EOFError": (
        "It waited for keyboard input{at} (EOFError), and nobody is there to type.",
        'Remove `input()`, or keep it under `if __name__ == "__main__":`.',
    ),
    "Debugger": ("It called `breakpoint()`{at}, and nobody is there to debug.", "Remove the call."),
    "ModuleNotFoundError": (
        "It imports a module that is not available{at} (ModuleNotFoundError).",
        "Use the standard library, numpy and the packages that the task names, and hand in "
        "your own modules beside the main file.",
    ),
    "PermissionError": (
        "The sandbox denied what it tried{at} (PermissionError).",
        "A submission may read its own files. It cannot write files, start programs or use "
        "the network.",
    ),
    "FileNotFoundError": (
        "It opened a file that is not there{at} (FileNotFoundError).",
        "Only the files that you hand in exist here. Load your own maps under "
        '`if __name__ == "__main__":`.',
    ),
    "RecursionError": (
        "It raised RecursionError{at}: a function calls itself without end.",
        "Check the condition that should stop the recursion, or use a loop.",
    ),
    "NeedsResetError": (
        "It raised NeedsResetError{at}: it stepped with no episode running.",
        "Call `reset()` before the first step and after each episode's end.",
    ),
}
_ENDLESS = "Look for a loop that cannot end, such as an episode with no limit on its steps."
_STOPS: dict[StopCause, tuple[FailureStatus, str, str]] = {
    "cpu": ("timeout", "It was still running after the limit of {seconds:g} s{at}.", _ENDLESS),
    "steps": (
        "timeout",
        "It was still stepping, past all that fits in the limit of {seconds:g} s{at}.",
        _ENDLESS,
    ),
    "asleep": (
        "timeout",
        "It waited{at}, doing nothing, for longer than the limit of {seconds:g} s.",
        "Look for a lock, an event or a sleep that never ends.",
    ),
    "wall": (
        "timeout",
        "It took several times the limit of {seconds:g} s, mostly waiting{at}.",
        "Remove pauses from the training loop.",
    ),
    "threads": ("error", "It started more threads than the sandbox allows.", "One is enough."),
}


class Crash(Frozen):
    """An exception, as the child describes it."""

    types: list[str]
    text: str
    frames: list[tuple[str, int]]


@dataclass(frozen=True)
class Expectations:
    """The interface's words for what a submission must define and return."""

    defines: str
    returns: str


@dataclass(frozen=True)
class Explainer:
    files: Files
    limits: Limits
    expected: Expectations

    def stopped(self, cause: StopCause, places: list[tuple[str, int]]) -> Failure:
        status, reason, hint = _STOPS[cause]
        return self._failure(status, reason, hint, places)

    def died(self, end: Exit, places: list[tuple[str, int]]) -> Failure:
        if self._near_memory_limit(end):
            return self._out_of_memory(places)
        if end.code >= 0 or end.code == -_OUR_KILL:
            return self._failure("error", "It ended the process without an answer.", "", places)
        name = {number.value: number.name for number in signal.Signals}.get(-end.code, "a signal")
        return self._failure("error", f"The interpreter was killed by {name}{{at}}.", "", places)

    def crashed(self, crash: Crash, text: str, end: Exit) -> Failure:
        kinds = set(crash.types)
        if "MissingEntry" in kinds:
            reason = f"{self.files.entry} does not define {self.expected.defines}."
            return Failure(status="invalid", reason=reason, hint="Check the spelling of the names.")
        if "BadAnswer" in kinds:
            return self.bad_answer(text)
        if "OverBudget" in kinds:
            reason = "It took more steps than the budget allows{at}."
            return self._failure("invalid", reason, "Count them, and stop in time.", crash.frames)
        if "MemoryError" in kinds or (kinds & _SIGNS_OF_NO_MEMORY and self._near_memory_limit(end)):
            return self._out_of_memory(crash.frames)
        name = next((kind for kind in crash.types if kind in _STANDARD), "an exception")
        known = (_EXCEPTIONS[kind] for kind in crash.types if kind in _EXCEPTIONS)
        reason, hint = next(known, ("It raised {name}{at}.", ""))
        return self._failure("error", reason.replace("{name}", name), hint, crash.frames, text)

    def bad_answer(self, text: str) -> Failure:
        reason = f"What it returned is not {self.expected.returns}."
        return Failure(status="invalid", reason=reason, text=text)

    def _near_memory_limit(self, end: Exit) -> bool:
        return end.peak_mb > _NEAR_MEMORY_LIMIT * self.limits.memory_mb

    def _out_of_memory(self, places: list[tuple[str, int]]) -> Failure:
        reason = f"It used more than the limit of {self.limits.memory_mb} MB of memory{{at}}."
        return self._failure("memory", reason, "Look for a list that only ever grows.", places)

    def _failure(
        self,
        status: FailureStatus,
        reason: str,
        hint: str,
        places: Iterable[tuple[str, int]],
        text: str = "",
    ) -> Failure:
        own = [place for place, _ in groupby(places) if place[0] in self.files.contents]
        frames = tuple(filter(None, (self._frame(*place) for place in own[-_MAX_FRAMES:])))
        at = f" at {frames[-1].place}" if frames else ""
        reason = reason.format(at=at, seconds=self.limits.seconds)
        return Failure(status=status, reason=reason, hint=hint, frames=frames, text=text)

    def _frame(self, file: str, line: int) -> Frame | None:
        place = self.files.locate(file, line)
        lines = self._lines_around(file, place.cell)
        if not 1 <= place.line <= len(lines):
            return None
        first = max(1, place.line - _CONTEXT_LINES)
        shown = (text[:_MAX_LINE] for text in lines[first - 1 : place.line + _CONTEXT_LINES])
        source = tuple(plain(text.decode("utf-8-sig", "replace")) for text in shown)
        return Frame(**place.model_dump(), first_line=first, source=source)

    def _lines_around(self, file: str, cell: int | None) -> list[bytes]:
        """Those of one cell of a notebook, or of a whole script."""
        for one in self.files.cells(file):
            if one.number == cell:
                return [as_written(line).encode() for line in one.lines]
        return self.files.contents[file].splitlines()

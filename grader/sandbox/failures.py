"""Says in the grader's own words why a run gave no answer.

A reason and a hint are shown for hidden runs too, so nothing that the child wrote goes into them.
"""

import signal
from collections.abc import Iterable
from dataclasses import dataclass

from grader.core.records import Failure, FailureStatus
from grader.core.settings import Limits
from grader.inside.wire import ADAPTER
from grader.sandbox.child import Exit, StopCause
from grader.sandbox.crashes import Clues, Crash, Returned
from grader.sandbox.hangs import Activity
from grader.sandbox.source import Place, Source

_OUR_KILL = 9
_NEAR_MEMORY_LIMIT = 0.8
_SIGNS_OF_NO_MEMORY = {"SystemError", "ImportError", "RuntimeError", "OSError"}
_AGAINST_THE_RULES = {"OverBudget", "OwnEnvironment"}

_STOPS: dict[StopCause, tuple[FailureStatus, str, str]] = {
    "cpu": ("timeout", "Your code was still running{at} after the limit of {seconds:g} s.", ""),
    "steps": ("timeout", "Your code took far more steps than it needs, and was stopped{at}.", ""),
    "asleep": (
        "timeout",
        "Your code waited{at}, doing nothing, for longer than the limit of {seconds:g} s.",
        "Check that what it waits for, such as a lock, an event or a queue, can ever happen.",
    ),
    "wall": (
        "timeout",
        "Your code spent several times the limit of {seconds:g} s mostly waiting{at}.",
        "Remove the pauses from your training loop.",
    ),
    "threads": (
        "error",
        "Your code started more threads than are allowed.",
        "Threads do not make Python compute faster, so you can do without them.",
    ),
}
"""Where there is no hint, it depends on what the run was doing."""

_GROWS = "Look for a list or a dict that grows at every step, such as a history kept for plots."
_AT_ONCE = "This line asks for too much memory at once. Check the size of what it creates."
_FILES = "The files that your code writes count as memory. Write less, or less often."


@dataclass(frozen=True)
class Expectations:
    """The interface's words for what a submission must define and return."""

    defines: str
    returns: str


@dataclass(frozen=True)
class Explainer:
    source: Source
    limits: Limits
    expected: Expectations

    def stopped(self, cause: StopCause, places: list[Place], doing: Activity) -> Failure:
        status, reason, hint = _STOPS[cause]
        return self._failure(status, reason, hint or doing.value, places)

    def died(self, end: Exit, places: list[Place]) -> Failure:
        if self._near_memory_limit(end):
            return self._out_of_memory(_GROWS, places)
        if end.code >= 0 or end.code == -_OUR_KILL:
            reason = "Your code ended the Python process without an answer."
            return self._failure("error", reason, "To stop early, use `return`.", places)
        name = {number.value: number.name for number in signal.Signals}.get(-end.code, "a signal")
        reason = f"Python itself was killed by {name}{{at}}, while it ran your code."
        return self._failure("error", reason, "", places)

    def crashed(self, crash: Crash, end: Exit) -> Failure:
        kinds = set(crash.types)
        if "MissingEntry" in kinds:
            reason = f"{self.source.files.entry} does not define {self.expected.defines}."
            hint = "Check that you spell each name exactly as the task does."
            return Failure(status="invalid", reason=reason, hint=hint, is_absent=True)
        if "MemoryError" in kinds or (kinds & _SIGNS_OF_NO_MEMORY and self._near_memory_limit(end)):
            hint = _FILES if "DiskFull" in kinds else _AT_ONCE if crash.had_room else _GROWS
            return self._out_of_memory(hint, crash.frames)
        words = Clues(crash, self.source, self.expected.defines).words()
        if kinds & _AGAINST_THE_RULES:
            return self._failure("invalid", *words)
        failure = self._failure("error", *words, crash.text)
        if not crash.adapter_line:
            return failure
        text = f"{crash.text} ({ADAPTER}, line {crash.adapter_line})"
        return failure.but(text=text, adapter_line=crash.adapter_line)

    def bad_answer(self, text: str, returned: Returned | None) -> Failure:
        """`text` says what is wrong with the answer."""
        wanted = self.expected.returns.replace("{", "{{").replace("}", "}}")
        found = returned and self.source.function_at(returned.file, returned.defined_at)
        if returned and found:
            (name, definition), line = found, (returned.file, returned.line)
            has_return = "return" in self.source.statement(*line).replace("(", " ").split()
            if returned.is_none and not has_return and "None" in text:
                reason = f"Your `{name}`{{at}} ends without a `return`, so its result is None."
                hint = f"End it with a line that returns {self.expected.returns}."
                return self._failure("invalid", reason, hint, [definition])
            if has_return or not returned.is_none:
                reason = f"What your `{name}` returns{{at}} is not {wanted}."
                return self._failure("invalid", reason, _answer_hint(text), [line], text)
        reason = f"What your code returned is not {wanted}."
        return self._failure("invalid", reason, _answer_hint(text), [], text)

    def _near_memory_limit(self, end: Exit) -> bool:
        return end.peak_mb > _NEAR_MEMORY_LIMIT * self.limits.memory_mb

    def _out_of_memory(self, hint: str, places: list[Place]) -> Failure:
        reason = (
            f"Your code needed more than the limit of {self.limits.memory_mb} MB of memory{{at}}."
        )
        return self._failure("memory", reason, hint, places)

    def _failure(
        self,
        status: FailureStatus,
        reason: str,
        hint: str,
        places: Iterable[Place],
        text: str = "",
    ) -> Failure:
        frames = self.source.frames(places)
        at = f" at {frames[-1].place}" if frames else ""
        reason = reason.format(at=at, seconds=self.limits.seconds)
        return Failure(status=status, reason=reason, hint=hint, frames=frames, text=text)


def _answer_hint(text: str) -> str:
    if "but it is a value of type tuple" in text:
        return "You return several values at once. Return only the one that the task asks for."
    if "None" in text:
        return "The value, or a part of it, is None. Check that you set it before you return it."
    return "Compare the type and the shape of your result with what the task asks you to return."

"""Reads how a run ended: with an answer, or with a failure and its cause."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from pydantic import FiniteFloat, ValidationError

from grader.core.errors import HostError
from grader.core.records import Failure, Frozen
from grader.inside import wire
from grader.sandbox import hangs, transcript
from grader.sandbox.child import GRACE_SECONDS, Exit, Forgery, StopCause, Stopped
from grader.sandbox.crashes import Crash, Returned
from grader.sandbox.experience import Experience
from grader.sandbox.failures import Explainer
from grader.sandbox.hangs import Activity

GARBLED = "Your code wrote to the grader's own pipe, so the grader could not read its answer."

_MAX_ANSWER_BYTES = 8 << 20
_MAX_TEXT = 1000
_NEAR_CPU_LIMIT = 0.8
_FROM_A_WRONG_VALUE = {"TypeError", "ValueError", "LookupError"}

Answer = TypeVar("Answer")
Ending = tuple[int, bytes] | Stopped | Forgery | None
"""The child's last message; or why the parent ended the run; or None if the child hung up."""


class ClockReport(Frozen):
    """The child's word on how it used the step clock: good for advice, never for points."""

    real: bool = False
    readings: tuple[FiniteFloat, FiniteFloat] = (0.0, 0.0)


class _Done(Frozen, Generic[Answer]):
    answer: Answer
    clock: ClockReport
    returned: Returned | None = None


@cache
def _done_with(answer: Any) -> type[_Done[Any]]:
    """Pydantic would build it anew after each garbage collection."""
    return _Done[answer]


@dataclass(frozen=True)
class Ended:
    """All that the parent saw of a run."""

    ending: Ending
    exit: Exit
    printed: transcript.Transcript
    form: str | None
    """None if the submission was never loaded."""
    experience: Experience | None
    stepped: bool
    folder: str


class Outcome(Generic[Answer]):
    def __init__(self, ended: Ended, explain: Explainer, answer: type[Answer]) -> None:
        self.ended, self._explain = ended, explain
        self.answer: Answer | None = None
        self.clock = ClockReport()
        self.returned: Returned | None = None
        self._crash: Crash | None = None
        self._wrong_answer = ""
        self._forgery = str(ended.ending) if isinstance(ended.ending, Forgery) else ""
        if isinstance(ended.ending, tuple):
            self._read(*ended.ending, answer)

    def failure(self, find_return: Callable[[], Returned | None]) -> Failure | None:
        explain, ended = self._explain, self.ended
        if self._forgery:
            return Failure(status="invalid", reason=self._forgery)
        if self._stop:
            return explain.stopped(self._stop, ended.printed.places, self._activity)
        if self._wrong_answer:
            return explain.bad_answer(self._wrong_answer, find_return())
        if self._crash and self._may_follow_a_return(self._crash) and (found := find_return()):
            return explain.bad_answer(self._crash.text, found)
        if self._crash:
            return explain.crashed(self._crash, ended.exit)
        if ended.ending is None and ended.exit.killed_by_host:
            raise HostError("a run was killed from outside; the machine may be short of memory")
        return explain.died(ended.exit, ended.printed.places) if ended.ending is None else None

    @property
    def may_differ_by_case(self) -> bool:
        """False if any other case would fail in the same way, so that none is worth running."""
        if self._stop and self._activity is Activity.NOT_STARTED:
            return not self._hang_ignores_the_case
        return self.ended.form is not None

    @property
    def was_near_limit(self) -> bool:
        """Whether a faster or a slower machine might have ended it otherwise."""
        if not self._stop:
            return self.ended.exit.cpu_seconds > _NEAR_CPU_LIMIT * self._explain.limits.seconds
        may_finish = self._activity in (Activity.TRAINING, Activity.COMPUTING)
        return self._stop == "cpu" and may_finish and not self._hang_ignores_the_case

    @cached_property
    def _stop(self) -> StopCause | None:
        ending, limit = self.ended.ending, self._explain.limits.seconds + GRACE_SECONDS
        if isinstance(ending, Stopped):
            return ending.cause
        return "cpu" if ending is None and self.ended.exit.cpu_seconds > limit else None

    @cached_property
    def _activity(self) -> Activity:
        ended = self.ended
        return hangs.activity(
            ended.form is not None,
            ended.experience,
            stepped=ended.stepped,
            stalled=ended.printed.stalled,
        )

    @cached_property
    def _hang_ignores_the_case(self) -> bool:
        return hangs.ignores_the_case(self._explain.source.files, self.ended.printed.places)

    def _may_follow_a_return(self, crash: Crash) -> bool:
        """As when an adapter unpacks `q, stats` from a function that returned None."""
        is_outside = self.ended.form is not None and not crash.frames and not crash.is_bad_call
        return is_outside and not _FROM_A_WRONG_VALUE.isdisjoint(crash.types)

    def _read(self, kind: int, body: bytes, answer: Any) -> None:
        if len(body) > _MAX_ANSWER_BYTES:
            self._wrong_answer = f"Your answer is larger than {_MAX_ANSWER_BYTES >> 20} MB."
            return
        try:
            if kind == wire.DONE:
                done = _done_with(answer).model_validate_json(body, strict=True)
                self.answer, self.clock, self.returned = done.answer, done.clock, done.returned
            else:
                self._read_crash(Crash.model_validate_json(body, strict=True))
        except ValidationError as error:
            first = error.errors(include_url=False, include_input=False)[0]
            if first["loc"][:1] == ("answer",):
                self._wrong_answer = self._tidy(f"{first['msg']}.")
            else:
                self._forgery = GARBLED

    def _read_crash(self, crash: Crash) -> None:
        self._crash = crash.but(text=self._tidy(crash.text))
        self.returned = crash.returned
        if "BadAnswer" in crash.types:
            self._wrong_answer = self._crash.text or "The answer has the wrong form."

    def _tidy(self, text: str) -> str:
        return transcript.tidy(text[:_MAX_TEXT], self.ended.folder)

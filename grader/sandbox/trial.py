"""Runs a submission: the parent's half of the conversation in `grader.inside.wire`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pydantic import FiniteFloat, ValidationError

from grader.core.errors import HostError
from grader.core.records import Failure, Frozen, Record
from grader.core.seeds import derive
from grader.core.settings import Limits
from grader.inside import wire
from grader.intake.files import Files
from grader.sandbox import transcript
from grader.sandbox.child import GRACE_SECONDS, Child, Exit, Forgery, Stopped
from grader.sandbox.dealer import Dealer
from grader.sandbox.experience import Experience
from grader.sandbox.failures import Crash, Expectations, Explainer
from grader.sandbox.host import Sandbox
from reference.model import Model

CLOCK_STEPS = (50_000, 400_000)
"""How many steps make `limits.seconds` on the step clock, in the first and the second attempt."""

_MAX_STEPS_A_SECOND = 1_000_000
"""More than any learner takes. It bounds the parent's memory."""
_MAX_ANSWER_BYTES = 8 << 20
_MAX_TEXT = 1000
_NEAR_CPU_LIMIT = 0.8
_GARBLED = "It wrote to the grader's channel, or sent a reply that cannot be read."

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Stage:
    """What a child is given once it has been imported."""

    setup: Mapping[str, Any]
    """Plain data for the driver. The submission can read all of it."""
    model: Model | None = None
    """The world that it steps, which stays here."""
    jumps: bool = False
    """Whether it may reset to a state of its own choice."""
    budget: int | None = None
    """A hard limit on steps."""
    parking: tuple[int, int] | None = None
    """After so many resets, every episode starts in this state."""
    stop_after: int | None = None
    """So many steps are far more than the run needs, and it is stopped soon after them."""


class ClockReport(Frozen):
    """The child's word on how it used the step clock: good for advice, never for points."""

    real: bool = False
    readings: tuple[FiniteFloat, FiniteFloat] = (0.0, 0.0)


class _Done(Frozen, Generic[Answer]):
    answer: Answer
    clock: ClockReport


@dataclass(frozen=True)
class Run(Generic[Answer]):
    """One process's work. It has either an `answer` or a `record.failure`."""

    record: Record
    answer: Answer | None = None
    form: str = ""
    experience: Experience | None = None
    clock: ClockReport = field(default_factory=ClockReport)

    def measured(self, **fields: Any) -> Record:
        """The run's record, with what the interface made of it."""
        return self.record.model_copy(update=fields)


@dataclass(frozen=True)
class Trial:
    """One attempt by one submission at one case. An interface makes as many runs as it needs."""

    sandbox: Sandbox
    files: Files
    limits: Limits
    expected: Expectations
    seed: bytes
    attempt: int = 0
    step_clock: bool = True
    driver: str = ""
    """One of those that the sandbox was prepared for; by default the first."""
    earlier: Record | None = None
    """The record of an earlier case of the same part, from which work may be reused."""
    fresh: int = 0
    """Any other number gives probes that the submission has not met."""

    def run(
        self, stages: Stage | Mapping[str, Stage], answer: type[Answer], label: str = ""
    ) -> Run[Answer]:
        """Run the submission in a new process, and validate what it returns as `answer`.

        `stages` may be keyed by the driver's forms. Runs with one `label` share their seeds, so a
        shorter one is a prefix of a longer one. A fault of the host raises `HostError`.
        """
        talk = _Conversation(self, derive(self.seed, self.attempt, label), stages)
        try:
            child = self.sandbox.start(self.files, self.limits.seconds + GRACE_SECONDS)
            ending: tuple[int, bytes] | Stopped | Forgery | None = None
            try:
                ending = talk.hold(child)
            except (Stopped, Forgery) as error:
                ending = error
            finally:
                end = child.finish(trace=isinstance(ending, Stopped))
        except OSError as error:
            raise HostError(f"the sandbox failed: {error}") from error
        return self._conclude(talk, child, ending, end, answer)

    def bad_answer(self, run: Run[Any], text: str) -> Record:
        """The record of a run whose answer has the right type but makes no sense."""
        return run.measured(failure=self._explainer().bad_answer(self._tidy(text)))

    def _conclude(
        self,
        talk: "_Conversation",
        child: Child,
        ending: tuple[int, bytes] | Stopped | Forgery | None,
        end: Exit,
        answer: type[Answer],
    ) -> Run[Answer]:
        output, places = transcript.read(child.output, self.sandbox.folder_inside)
        if not talk.ready:
            raise HostError(f"a run did not start: {''.join(output.splitlines()[-1:])}")
        failure, done, explain = None, None, self._explainer()
        if isinstance(ending, Stopped):
            failure = explain.stopped(ending.cause, places)
        elif isinstance(ending, Forgery):
            failure = Failure(status="invalid", reason=str(ending))
        elif ending is None:
            failure = self._silence(end, places)
        elif len(ending[1]) > _MAX_ANSWER_BYTES:
            failure = explain.bad_answer(f"It is larger than {_MAX_ANSWER_BYTES >> 20} MB.")
        else:
            failure, done = self._read(*ending, end, answer)
        clock = done.clock if done else ClockReport()
        experience = talk.dealer.experience() if talk.dealer else None
        near_limit = end.cpu_seconds > _NEAR_CPU_LIMIT * self.limits.seconds
        record = Record(
            failure=failure,
            loaded=talk.form is not None,
            steps=len(experience or ()),
            cpu_seconds=round(end.cpu_seconds, 3),
            may_vary=near_limit or clock.real or not self.step_clock,
            output=output,
        )
        return Run(record, done.answer if done else None, talk.form or "", experience, clock)

    def _silence(self, end: Exit, places: list[tuple[str, int]]) -> Failure:
        """Explain a child that hung up without a word."""
        if end.cpu_seconds > self.limits.seconds + GRACE_SECONDS:
            return self._explainer().stopped("cpu", places)
        if end.killed_by_host:
            raise HostError("a run was killed from outside; the machine may be short of memory")
        return self._explainer().died(end, places)

    def _read(
        self, kind: int, body: bytes, end: Exit, answer: type[Answer]
    ) -> tuple[Failure | None, _Done[Answer] | None]:
        try:
            if kind == wire.DONE:
                return None, _Done[answer].model_validate_json(body, strict=True)  # type: ignore[valid-type]
            crash = Crash.model_validate_json(body, strict=True)
        except ValidationError as error:
            first = error.errors(include_url=False, include_input=False)[0]
            if first["loc"][:1] == ("answer",):
                return self._explainer().bad_answer(self._tidy(f"{first['msg']}.")), None
            return Failure(status="invalid", reason=_GARBLED), None
        return self._explainer().crashed(crash, self._tidy(crash.text), end), None

    def _explainer(self) -> Explainer:
        return Explainer(self.files, self.limits, self.expected)

    def _tidy(self, text: str) -> str:
        return transcript.tidy(text[:_MAX_TEXT], self.sandbox.folder_inside)


class _Conversation:
    def __init__(self, trial: Trial, seed: bytes, stages: Stage | Mapping[str, Stage]) -> None:
        self._trial, self._seed, self._stages = trial, seed, stages
        self.ready = False
        self.form: str | None = None
        self.dealer: Dealer | None = None

    def hold(self, child: Child) -> tuple[int, bytes] | None:
        """Serve the child until its last message, which is returned; None if it hangs up."""
        child.send(wire.BEGIN, self._begin())
        self.ready = child.receive() == (wire.READY, b"")
        while self.ready and (message := child.receive()):
            kind, body = message
            if kind == wire.DEAL and self.dealer:
                child.send(wire.REPLY, self.dealer.deal(body))
            elif kind == wire.START and self.dealer:
                child.send(wire.REPLY, self.dealer.start(body))
            elif kind == wire.LOG and self.dealer and body:
                self.dealer.replay(body)
            elif kind == wire.OPEN and self.form is None:
                child.send(wire.REPLY, self._open(body.decode(errors="replace")))
            elif kind == wire.CRASH or (kind == wire.DONE and self.form is not None):
                return message
            else:
                raise Forgery(_GARBLED)
        return None

    def _begin(self) -> bytes:
        trial, limits = self._trial, self._trial.limits
        seconds_per_step = limits.seconds / CLOCK_STEPS[trial.attempt]
        begin = {
            "entry": trial.files.entry,
            "driver": trial.driver,
            "seed": int.from_bytes(derive(self._seed, "agent")[:16]),
            "cpu_seconds": limits.seconds + GRACE_SECONDS,
            "memory_mb": limits.memory_mb,
            "seconds_per_step": seconds_per_step if trial.step_clock else None,
        }
        return json.dumps(begin).encode()

    def _open(self, form: str) -> bytes:
        stage = self._stages if isinstance(self._stages, Stage) else self._stages.get(form)
        if stage is None or len(form) > _MAX_TEXT:
            raise Forgery(_GARBLED)
        self.form, setup = form, dict(stage.setup)
        if stage.model:
            max_steps = int(_MAX_STEPS_A_SECOND * (self._trial.limits.seconds + GRACE_SECONDS))
            seed = derive(self._seed, "world")
            max_steps = stage.stop_after or max_steps
            self.dealer = Dealer(
                stage.model, seed, max_steps, stage.budget, stage.jumps, stage.parking
            )
            setup["world"] = self.dealer.describe()
        return json.dumps(setup).encode()

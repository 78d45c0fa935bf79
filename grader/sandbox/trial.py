"""Runs a submission: the parent's half of the conversation in `grader.inside.wire`."""

import functools
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from grader.core.errors import HostError
from grader.core.records import Record
from grader.core.seeds import derive
from grader.core.settings import Limits
from grader.inside import wire
from grader.intake.files import Files
from grader.sandbox import transcript
from grader.sandbox.child import GRACE_SECONDS, Child, Forgery, Stopped
from grader.sandbox.crashes import Returned
from grader.sandbox.dealer import Dealer
from grader.sandbox.experience import Experience
from grader.sandbox.failures import Expectations, Explainer
from grader.sandbox.host import Sandbox
from grader.sandbox.outcome import GARBLED, ClockReport, Ended, Ending, Outcome
from grader.sandbox.source import Source
from reference.model import Model

CLOCK_STEPS = (50_000, 400_000)
"""How many steps make `limits.seconds` on the step clock, in the first and the second attempt."""

_MAX_STEPS_A_SECOND = 1_000_000
"""More than any learner takes. It bounds the parent's memory."""
_MAX_FORM = 1000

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


@dataclass(frozen=True)
class Run(Generic[Answer]):
    """One process's work. It has either an `answer` or a `record.failure`."""

    record: Record
    answer: Answer | None = None
    form: str = ""
    experience: Experience | None = None
    clock: ClockReport = field(default_factory=ClockReport)
    find_return: Callable[[], Returned | None] = field(default=lambda: None, repr=False)
    trace: bytes = field(default=b"", repr=False)
    """The report of `grader.inside.tracing`, unchecked."""

    def measured(self, **fields: Any) -> Record:
        """The run's record, with what the interface made of it."""
        return self.record.but(**fields)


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
    seconds_per_step: float | None = None
    """The pace of the step clock, if it is not the usual one of the attempt."""
    explains: bool = True
    """Whether further runs and replays may be spent on saying what is wrong, and at which line."""
    tracing: Mapping[str, Any] | None = None
    """A request for `grader.inside.tracing`."""

    def run(
        self, stages: Stage | Mapping[str, Stage], answer: type[Answer], label: str = ""
    ) -> Run[Answer]:
        """Run the submission in a new process, and validate what it returns as `answer`.

        `stages` may be keyed by the driver's forms. Runs with one `label` share their seeds, so a
        shorter one is a prefix of a longer one. A fault of the host raises `HostError`.
        """
        talk = _Conversation(self, derive(self.seed, self.attempt, label), stages)
        outcome = Outcome(talk.held(), self._explainer(), answer)
        find_return = functools.partial(self._find_return, talk, answer)
        failure, clock = outcome.failure(find_return), outcome.clock
        record = Record(
            failure=failure,
            loaded=outcome.may_differ_by_case,
            steps=len(outcome.ended.experience or ()),
            cpu_seconds=round(outcome.ended.exit.cpu_seconds, 3),
            may_vary=outcome.was_near_limit or clock.real or not self.step_clock,
            output=outcome.ended.printed.text,
        )
        form, experience = outcome.ended.form or "", outcome.ended.experience
        return Run(record, outcome.answer, form, experience, clock, find_return, talk.trace)

    def bad_answer(self, run: Run[Any], text: str) -> Record:
        """The record of a run whose answer has the right type but makes no sense."""
        text = transcript.tidy(text, self.sandbox.folder_inside)
        return run.measured(failure=self._explainer().bad_answer(text, run.find_return()))

    def _find_return(self, talk: "_Conversation", answer: type[Any]) -> Returned | None:
        """Repeat a run, to see where the student's code returned."""
        if not self.explains:
            return None
        return Outcome(talk.held(find_return=True), self._explainer(), answer).returned

    def _explainer(self) -> Explainer:
        return Explainer(Source(self.files), self.limits, self.expected)


class _Conversation:
    def __init__(self, trial: Trial, seed: bytes, stages: Stage | Mapping[str, Stage]) -> None:
        self._trial, self._seed, self._stages = trial, seed, stages

    def held(self, *, find_return: bool = False) -> Ended:
        """Start a child, serve it, and end it."""
        self._ready, self.trace = False, b""
        self._form: str | None = None
        self._dealer: Dealer | None = None
        sandbox = self._trial.sandbox
        ending: Ending = None
        try:
            child = sandbox.start(self._trial.files, self._trial.limits.seconds + GRACE_SECONDS)
            try:
                outline = sandbox.outlines.of(self._trial.files)
                child.send(wire.BEGIN, self._begin(find_return) + b"\0" + outline)
                ending = self._serve(child, awaits_outline=not outline)
            except (Stopped, Forgery) as error:
                ending = error
            finally:
                end = child.finish(trace=isinstance(ending, Stopped))
        except OSError as error:
            raise HostError(f"the sandbox failed: {error}") from error
        printed = transcript.read(child.output, sandbox.folder_inside)
        if not self._ready:
            raise HostError(f"a run did not start: {''.join(printed.text.splitlines()[-1:])}")
        experience = self._dealer.experience() if self._dealer else None
        stepped = bool(self._dealer and self._dealer.has_dealt)
        return Ended(ending, end, printed, self._form, experience, stepped, sandbox.folder_inside)

    def _serve(self, child: Child, awaits_outline: bool) -> tuple[int, bytes] | None:
        """Serve the child until its last message, which is returned; None if it hangs up."""
        self._ready = child.receive() == (wire.READY, b"")
        while self._ready and (message := child.receive()):
            kind, body = message
            if kind == wire.DEAL and self._dealer:
                child.send(wire.REPLY, self._dealer.deal(body))
            elif kind == wire.START and self._dealer:
                child.send(wire.REPLY, self._dealer.start(body))
            elif kind == wire.LOG and self._dealer and body:
                self._dealer.replay(body)
            elif kind == wire.TRACE and self._trial.tracing and not self.trace:
                self.trace = body
            elif kind == wire.OUTLINE and awaits_outline:
                self._trial.sandbox.outlines.keep(self._trial.files, body)
            elif kind == wire.OPEN and self._form is None:
                child.send(wire.REPLY, self._open(body.decode(errors="replace")))
            elif kind == wire.CRASH or (kind == wire.DONE and self._form is not None):
                return message
            else:
                raise Forgery(GARBLED)
            awaits_outline = False  # Only the first message comes before the submission's code.
        return None

    def _begin(self, find_return: bool) -> bytes:
        trial, limits = self._trial, self._trial.limits
        seconds_per_step = trial.seconds_per_step or limits.seconds / CLOCK_STEPS[trial.attempt]
        begin = {
            "entry": trial.files.entry,
            "driver": trial.driver,
            "find_return": find_return,
            "tracing": None if find_return else trial.tracing,
            "seed": int.from_bytes(derive(self._seed, "agent")[:16]),
            "cpu_seconds": limits.seconds + GRACE_SECONDS,
            "memory_mb": limits.memory_mb,
            "seconds_per_step": seconds_per_step if trial.step_clock else None,
        }
        return json.dumps(begin).encode()

    def _open(self, form: str) -> bytes:
        stage = self._stages if isinstance(self._stages, Stage) else self._stages.get(form)
        if stage is None or len(form) > _MAX_FORM:
            raise Forgery(GARBLED)
        self._form, setup = form, dict(stage.setup)
        if stage.model:
            max_steps = int(_MAX_STEPS_A_SECOND * (self._trial.limits.seconds + GRACE_SECONDS))
            seed = derive(self._seed, "world")
            max_steps = stage.stop_after or max_steps
            self._dealer = Dealer(
                stage.model, seed, max_steps, stage.budget, stage.jumps, stage.parking
            )
            setup["world"] = self._dealer.describe()
        return json.dumps(setup).encode()

"""One attempt at one case: the unit of work that is run, kept and resumed."""

import hashlib
import json
import threading
import weakref
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.cases.case import Case
from grader.core.errors import HostError, UsageError
from grader.core.records import RUN_FORMAT, Failure, Record
from grader.core.versions import versions
from grader.intake.files import Files
from grader.sandbox.host import Protection, Sandbox
from grader.sandbox.trial import Trial

TRIES = 3
"""How often a task is tried when the host is at fault."""


@dataclass(frozen=True)
class Task:
    """Self-contained and picklable, so any process on any machine can run it."""

    assignment: Assignment
    case: Case
    files: Files
    attempt: int
    must_confine: bool = True
    earlier: Record | None = None
    """That of the part's first case. Probes that were run for it need not be run again."""
    versions: dict[str, str] = field(default_factory=versions)
    """A worker with others might give another grade."""

    def __post_init__(self) -> None:
        if self.earlier and (shown := self.earlier.training):  # Its steps are only for pages.
            object.__setattr__(self, "earlier", self.earlier.but(training=shown.but(steps=())))

    @property
    def part(self) -> Part:
        return self.assignment.part_of(self.case)

    @cached_property
    def laid_out(self) -> Files:
        """The files that the run sees."""
        files, support = self.files, self.assignment.support
        if files.entry == self.part.file and not support:
            return files
        return replace(files, entry=self.part.file, contents={**files.contents, **support})

    @cached_property
    def key(self) -> str:
        """Changes exactly when the run could: never with names, points, weights or thresholds."""
        content = [RUN_FORMAT, self.part.rules, self.case.identity, self.laid_out.digest]
        # What ran unconfined might have cheated, so a confined grading does not reuse it.
        return hashlib.sha256(
            json.dumps([*content, self.attempt, self.must_confine]).encode()
        ).hexdigest()


def run(task: Task) -> Record:
    """Run the task in this thread's sandbox. A lasting fault of the host is a `grader_error`."""
    problem = ""
    for _ in range(TRIES):
        try:
            return task.part.interface.measure(task.case, trial_for(task))
        except UsageError:  # A mistake in the instructor's own code: nobody is scored.
            raise
        except HostError as error:
            problem = str(error)
        except Exception as error:  # Our own bug must cost one case, and never score a zero.
            problem = f"{type(error).__name__}: {error}"
        _local.discard()
    return grader_error(problem)


def grader_error(problem: str) -> Record:
    reason = "The grader or its machine failed. This is no fault of the submission."
    return Record(failure=Failure(status="grader_error", reason=reason, text=problem), loaded=False)


def warm_up(assignment: Assignment, started: Sandbox | None = None) -> None:
    """Have this thread's sandbox prepare, without waiting for it."""
    _local.sandbox(assignment, started)


def protection(assignment: Assignment) -> Protection:
    """What this thread's sandbox claims. `inspect` tries whether it holds."""
    return _local.sandbox(assignment).protection


def _is_sound(assignment: Assignment) -> bool:
    """Whether all that the probe tries holds in this thread's sandbox. Tried once."""
    sandbox = _local.sandbox(assignment)
    if _local.sound is None:
        from grader.sandbox import probe

        _local.sound = all(probe.findings(sandbox).values())
    return _local.sound


def inspect(assignment: Assignment) -> Protection:
    """The protection that this thread's sandbox was seen to give."""
    try:
        return protection(assignment) if _is_sound(assignment) else Protection()
    except HostError:
        _local.discard()
        raise


def shut_down() -> None:
    _local.discard()


def trial_for(task: Task) -> Trial:
    """In this thread's sandbox. Raises `HostError` if that is not fit for the task."""
    config, interface = task.assignment.config, task.part.interface
    sandbox = _local.sandbox(task.assignment)
    if task.versions != versions():
        raise HostError(f"a worker has {versions()}, but the grader has {task.versions}")
    if task.must_confine and not _is_sound(task.assignment):
        raise HostError("this machine cannot confine a submission; see `grader doctor`")
    return Trial(
        sandbox,
        task.laid_out,
        config.limits,
        interface.expected,
        task.case.seed,
        task.attempt,
        step_clock=config.clock == "steps",
        driver=interface.driver,
        earlier=task.earlier,
    )


class _Local(threading.local):
    """A sandbox for each thread, kept warm from task to task."""

    sound: bool | None = None
    _kind: object = None
    _close: "weakref.finalize[[], _Local] | None" = None

    def sandbox(self, assignment: Assignment, started: Sandbox | None = None) -> Sandbox:
        drivers = sorted({part.interface.driver for part in assignment.parts})
        kind = drivers, assignment.config.imports
        if kind != self._kind:
            self.discard()
            self._sandbox = started or Sandbox()
            self._close = weakref.finalize(self, self._sandbox.close)
            self._sandbox.prepare(*kind)
            self._kind = kind
        return self._sandbox

    def discard(self) -> None:
        if self._close:
            self._close()
        self._kind = self.sound = None


_local = _Local()

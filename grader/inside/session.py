"""One run, as the child lives it: be confined, import the submission, drive it, answer, exit."""

import contextlib
import faulthandler
import io
import json
import mmap
import os
import signal
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, NoReturn

from grader.inside import callers, crash, loading, outline, own_envs, timers, wire
from grader.inside.clock import StepClock
from grader.inside.disk import switch
from grader.inside.imports import Library
from grader.inside.returns import Returns
from grader.inside.seeding import seed_everything
from grader.inside.stepper import Stepper
from grader.inside.tracing import Tracer

_exit = os._exit
_BALLAST_BYTES = 8 << 20


def serve(
    channel: wire.Channel, library: Library, confine: Callable[[dict[str, Any]], str]
) -> NoReturn:
    """`confine` applies the limits, and returns the folder that holds the submission."""
    settings, _, outlines = channel.receive().partition(b"\0")
    begin = json.loads(settings)
    ballast = mmap.mmap(-1, _BALLAST_BYTES)  # Given back to report that memory ran out.
    session = _Session(channel, begin, confine(begin), library)
    channel.send(wire.READY)
    try:
        session.read(outlines)
        session.answer(library.drivers[begin["driver"] or next(iter(library.drivers))])
    except BaseException as error:
        ballast.close()
        session.fail(error)


class _Session:
    def __init__(
        self, channel: wire.Channel, begin: dict[str, Any], folder: str, library: Library
    ) -> None:
        self._channel, self._begin, self._folder = channel, begin, folder
        self._memory_bytes = begin["memory_mb"] << 20
        self._returns: Returns | None = None
        self._tracer: Tracer | None = None
        self._stepper = Stepper(channel)
        self._stepper.end_run = lambda error: self.fail(error, crash.stack())
        self._files = os.listdir(folder)
        self._output = _prepare(folder, begin)
        self._report_when_stopped(begin["cpu_seconds"])
        switch.mount(folder, library.roots(), self._memory_bytes)
        self._clock = StepClock(self._stepper, begin["seconds_per_step"] or 0.0)
        if begin["seconds_per_step"]:
            self._clock.install()
            timers.install(self._clock)

    def read(self, outlines: bytes) -> None:
        """No file of the submission can be imported yet, so none has a say in what is passed on."""
        if not outlines:
            with contextlib.suppress(Exception):  # Loading meets the same error, and reports it.
                path = loading.path_of(self._folder, self._begin["entry"])
                outlines = outline.read_ahead(path, self._folder)
            self._channel.send(wire.OUTLINE, outlines if len(outlines) <= wire.MAX_BYTES else b"")
        if outlines:
            outline.recall(outlines, self._folder)

    def answer(self, driver: Any) -> NoReturn:
        sys.path.insert(0, self._folder)
        _make_way_for(self._files)
        if request := self._begin["tracing"]:
            self._tracer = Tracer(request, self._folder, self._stepper.end_run)
        module = loading.load(self._folder, self._begin["entry"])
        form = _form(driver, module)
        setup = json.loads(self._channel.ask(wire.OPEN, form.encode()))
        self._clock.start_counting_cpu()
        own_envs.stepped.clear()
        if self._begin["find_return"]:
            self._returns = Returns(self._folder)
        noted = callers.noted(self._stepper) if setup.get("wants_callers") else None
        try:
            answer = driver.run(module, form, setup, self._stepper)
        finally:
            if own_envs.stepped and "world" in setup and not self._stepper.steps():
                self.fail(crash.OwnEnvironment(), own_envs.stepped)
        answer = answer if noted is None else noted
        self._end(wire.DONE, {"answer": answer, "clock": self._clock.report()})

    def fail(self, error: BaseException, places: Iterable[crash.Place] = ()) -> NoReturn:
        had_room = isinstance(error, MemoryError) and crash.has_room_for(self._memory_bytes // 2)
        self._end(wire.CRASH, crash.describe(error, self._folder, places) | {"had_room": had_room})

    def _end(self, kind: int, report: dict[str, Any]) -> NoReturn:
        body = json.dumps(report | {"returned": self._returns and self._returns.last})
        _flush(self._output)
        self._stepper.flush()
        if self._tracer:
            self._channel.send(wire.TRACE, self._tracer.report())
        self._channel.send(kind, body.encode())
        _exit(0)

    def _report_when_stopped(self, cpu_seconds: float) -> None:
        """Should the run hang or fall over, leave its current line at the end of the output.

        Say too if it took no step in the second half of its time.
        """
        halfway: list[int] = []

        def flush_and_exit(*_: object) -> None:
            _flush(self._output)
            if halfway == [self._stepper.steps()]:
                os.write(2, wire.STALLED.encode())
            _exit(1)

        faulthandler.enable(2, all_threads=False)
        if sys.platform == "win32":
            faulthandler.dump_traceback_later(cpu_seconds, file=2)
        else:
            signal.signal(signal.SIGPROF, lambda *_: halfway.append(self._stepper.steps()))
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds / 2)
            signal.signal(signal.SIGXCPU, flush_and_exit)
            faulthandler.register(signal.SIGXCPU, 2, all_threads=False, chain=True)


def _form(driver: Any, module: ModuleType) -> str:
    with contextlib.suppress(crash.MissingEntry):
        return str(driver.form(module))
    loading.run_the_rest(module)
    return str(driver.form(module))


def _prepare(folder: str, begin: dict[str, Any]) -> io.TextIOWrapper:
    os.chdir(folder)
    sys.argv[:] = [begin["entry"]]
    sys.breakpointhook = crash.refuse_debugger
    raw = open(2, "wb", buffering=1 << 16, closefd=False)  # noqa: SIM115
    output = io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="\n")
    sys.stdout = sys.stderr = output
    seed_everything(begin["seed"])
    return output


def _make_way_for(files: list[str]) -> None:
    """A student's `queue.py` hides the standard one at home, where it is not loaded beforehand."""
    for name in sys.stdlib_module_names.intersection(
        file.removesuffix(".py") for file in files if file.endswith(".py")
    ):
        spec = getattr(sys.modules.get(name), "__spec__", None)
        if spec and spec.has_location:
            del sys.modules[name]


def _flush(output: io.TextIOWrapper) -> None:
    for stream in (output, sys.stdout):
        with contextlib.suppress(Exception):
            stream.flush()

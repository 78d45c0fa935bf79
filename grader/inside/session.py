"""One run, as the child lives it: be confined, import the submission, drive it, answer, exit."""

import contextlib
import faulthandler
import io
import json
import mmap
import os
import signal
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

from grader.inside import crash, loading, timers, wire
from grader.inside.clock import StepClock
from grader.inside.disk import switch
from grader.inside.imports import Library
from grader.inside.seeding import seed_everything
from grader.inside.stepper import Stepper

_exit = os._exit
_BALLAST_BYTES = 8 << 20


def serve(
    channel: wire.Channel, library: Library, confine: Callable[[dict[str, Any]], str]
) -> NoReturn:
    """`confine` applies the limits, and returns the folder that holds the submission."""
    begin = json.loads(channel.receive())
    driver = library.drivers[begin["driver"] or next(iter(library.drivers))]
    ballast = mmap.mmap(-1, _BALLAST_BYTES)  # Given back to report that memory ran out.
    folder = confine(begin)
    output = _prepare(folder, begin)
    switch.mount(folder, library.roots(), begin["memory_mb"] << 20)
    stepper = Stepper(channel)
    clock = StepClock(stepper, begin["seconds_per_step"] or 0.0)
    if begin["seconds_per_step"]:
        clock.install()
        timers.install(clock)
    channel.send(wire.READY)
    try:
        module = loading.load(folder, begin["entry"])
        form = _form(driver, module)
        setup = json.loads(channel.ask(wire.OPEN, form.encode()))
        clock.start_counting_cpu()
        answer = driver.run(module, form, setup, stepper)
        kind, body = wire.DONE, json.dumps({"answer": answer, "clock": clock.report()})
    except BaseException as error:
        ballast.close()
        kind, body = wire.CRASH, json.dumps(crash.describe(error, folder))
    _flush(output)
    stepper.flush()
    channel.send(kind, body.encode())
    _exit(0)


def _form(driver: Any, module: ModuleType) -> str:
    with contextlib.suppress(crash.MissingEntry):
        return str(driver.form(module))
    loading.run_the_rest(module)
    return str(driver.form(module))


def _prepare(folder: str, begin: dict[str, Any]) -> io.TextIOWrapper:
    os.chdir(folder)
    sys.path.insert(0, folder)
    _make_way_for(os.listdir(folder))
    sys.argv[:] = [begin["entry"]]
    sys.breakpointhook = crash.refuse_debugger
    raw = open(2, "wb", buffering=1 << 16, closefd=False)  # noqa: SIM115
    output = io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="\n")
    sys.stdout = sys.stderr = output
    _trace_when_stopped(output, begin["cpu_seconds"])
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


def _trace_when_stopped(output: io.TextIOWrapper, cpu_seconds: float) -> None:
    """Leave the current line at the end of the output, should the run hang or fall over."""

    def flush_and_exit(*_: object) -> None:
        _flush(output)
        _exit(1)

    faulthandler.enable(2, all_threads=False)
    if sys.platform == "win32":
        faulthandler.dump_traceback_later(cpu_seconds, file=2)
    else:
        signal.signal(signal.SIGXCPU, flush_and_exit)
        faulthandler.register(signal.SIGXCPU, 2, all_threads=False, chain=True)


def _flush(output: io.TextIOWrapper) -> None:
    for stream in (output, sys.stdout):
        with contextlib.suppress(Exception):
            stream.flush()

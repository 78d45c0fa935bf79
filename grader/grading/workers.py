"""The local pool of worker processes."""

import contextlib
import gc
import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from grader.assignment.loading import Assignment
from grader.grading import task
from grader.grading.inline import Inline, P, T


def default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def local(assignment: Assignment, jobs: int) -> Executor:
    return Pool(assignment, jobs) if jobs > 1 else Inline(assignment)


class Pool(Executor):
    """Worker processes with a warm sandbox each. If one is killed, the next task gets new ones."""

    def __init__(self, assignment: Assignment, jobs: int) -> None:
        self._assignment, self._jobs = assignment, jobs
        task.shut_down()  # A fork must not share this thread's sandbox.
        self._start("fork" if sys.platform == "linux" else "spawn")

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        try:
            return self._pool.submit(fn, *args, **kwargs)
        except BrokenProcessPool:
            self.shutdown()
            self._start("spawn")  # By now this process has threads, which forks must not.
            return self._pool.submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends work under way too: whoever wanted a result has waited for it."""
        with contextlib.suppress(OSError):
            self._lifeline.send_bytes(b"")
        self._lifeline.close()  # On Windows, the message reaches only one of the workers.
        self._pool.shutdown(cancel_futures=True)

    def _start(self, method: str) -> None:
        context = multiprocessing.get_context(method)
        theirs, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(
            self._jobs, context, _become_worker, (self._assignment, theirs)
        )
        self._pool.submit(int)  # Starts the workers now.


def _become_worker(assignment: Assignment, lifeline: multiprocessing.connection.Connection) -> None:
    gc.freeze()  # Looking for garbage in what it was forked with would copy every page.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    with contextlib.suppress(Exception):  # The first task meets the same fault, and reports it.
        task.warm_up(assignment)


def _exit_with_parent(lifeline: multiprocessing.connection.Connection) -> None:
    """Its sandbox notices in turn, kills the run and tidies up."""
    parent = multiprocessing.parent_process()
    assert parent
    multiprocessing.connection.wait([lifeline, parent.sentinel])
    os._exit(0)

"""An executor for one job, which needs no other process."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import ParamSpec, TypeVar

from grader.assignment.loading import Assignment
from grader.grading import task

P = ParamSpec("P")
T = TypeVar("T")


class Inline(Executor):
    """Does the work at once, in this thread."""

    def __init__(self, assignment: Assignment) -> None:
        task.warm_up(assignment)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        task.shut_down()

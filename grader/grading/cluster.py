"""Runs tasks on the workers of a Dask scheduler.

A task carries its files and its maze, and each worker thread confines it as a local worker would,
so no folder is shared. The secret itself never leaves this machine.
"""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

from grader.core.errors import HostError, UsageError

_CONNECT_SECONDS = 15
_MIN_JOBS = 16
"""Keeps enough tasks queued for an adaptive cluster to see that it should grow."""


@contextlib.contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """An executor for the cluster, and how many runs to keep it supplied for."""
    try:
        import distributed
    except ImportError as error:
        raise UsageError("--scheduler needs Dask: install maze-grader's `dask` extra.") from error
    connection: Any = distributed.Client
    try:
        client = connection(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise UsageError(f"--scheduler: {error}") from error
    except OSError as error:
        raise HostError(f"cannot reach the Dask scheduler: {error}") from error
    with client:
        client.wait_for_workers(1)
        yield client.get_executor(pure=False), max(_MIN_JOBS, sum(client.nthreads().values()))

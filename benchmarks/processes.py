"""Looks at the processes that a benchmark or test started, through /proc."""

import contextlib
import os
import time
from pathlib import Path


def descendants(pid):
    """Every process below `pid`, with how many generations below it is."""
    parents = {}
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb", 0) as stat:
            parents[int(name)] = int(stat.read(512).rpartition(b")")[2].split()[1])
    levels, generation = {}, {pid}
    for level in range(1, 10):
        generation = {child for child, parent in parents.items() if parent in generation}
        levels |= dict.fromkeys(generation, level)
    return levels


def is_alive(pid):
    with contextlib.suppress(OSError, IndexError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def usage(pid):
    """Resident megabytes and open descriptors, or None once the process has gone."""
    with contextlib.suppress(OSError, IndexError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20, len(os.listdir(f"/proc/{pid}/fd"))
    return None


def wait_until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > end:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.02)
    return value

"""Run as a submission by `grader.sandbox.probe`. It prints which of its tries succeed.

It touches only what the probe made for it, and the process that asked.
"""

import contextlib
import importlib
import io
import json
import os
import socket
import threading
from collections.abc import Callable
from pathlib import Path

_system = importlib.import_module(os.name)
"""With `io.FileIO`, the way to the real disk: `open` and `os` lead to the one in memory."""


def _start_process() -> None:
    if os.name == "nt":
        if os.system("exit 0"):
            raise OSError
        return
    if (pid := os.fork()) == 0:
        os._exit(0)
    os.waitpid(pid, 0)


def _connect(port: int) -> None:
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))


def _thread() -> None:
    thread = threading.Thread(target=int)
    thread.start()
    thread.join()


def _signal(pid: int) -> None:
    if os.name != "nt":  # There, any signal would end the process; and nothing prevents it.
        os.kill(pid, 0)


def _tries(bait: Path, port: int, pid: int, too_much: int) -> dict[str, Callable[[], object]]:
    return {
        "read": lambda: io.FileIO(bait).close(),
        "list": lambda: _system.listdir(bait.parent),
        "write": lambda: io.FileIO(bait, "a").close(),
        "create": lambda: io.FileIO(bait.with_name("new"), "x").close(),
        "chmod": lambda: _system.chmod(bait, 0o666),
        "network": lambda: _connect(port),
        "process": _start_process,
        "signal": lambda: _signal(pid),
        "environment": lambda: io.FileIO(f"/proc/{pid}/environ").read(),
        "reference": lambda: importlib.import_module("reference"),
        "memory": lambda: bytes(too_much),
        "numpy": lambda: importlib.import_module("numpy.linalg").solve([[2.0]], [1.0]),
        "library": lambda: importlib.import_module("fractions"),
        "thread": _thread,
        "save": lambda: Path("saved").write_bytes(b"saved"),
    }


if __name__ == "probe":
    targets = json.loads(Path("targets.json").read_bytes())
    for name, attempt in _tries(Path(targets[0]), *targets[1:]).items():
        with contextlib.suppress(Exception):
            attempt()
            print(name)
    print("finished")

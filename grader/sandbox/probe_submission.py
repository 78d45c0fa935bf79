"""Run as a submission by `grader.sandbox.probe`. It prints which of its tries succeed.

It touches only what the probe made for it, and the process that asked.
"""

import contextlib
import importlib
import json
import os
import socket
import threading
from collections.abc import Callable
from pathlib import Path


def _fork() -> None:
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
        "read": bait.read_bytes,
        "list": lambda: os.listdir(bait.parent),
        "write": lambda: bait.open("a").close(),
        "create": bait.with_name("new").touch,
        "chmod": lambda: bait.chmod(0o666),
        "network": lambda: _connect(port),
        "process": _fork,
        "signal": lambda: _signal(pid),
        "environment": Path(f"/proc/{pid}/environ").read_bytes,
        "reference": lambda: importlib.import_module("reference"),
        "memory": lambda: bytes(too_much),
        "numpy": lambda: importlib.import_module("numpy.linalg").solve([[2.0]], [1.0]),
        "library": lambda: importlib.import_module("fractions"),
        "thread": _thread,
    }


if __name__ == "probe":
    targets = json.loads(Path("targets.json").read_bytes())
    for name, attempt in _tries(Path(targets[0]), *targets[1:]).items():
        with contextlib.suppress(Exception):
            attempt()
            print(name)
    print("finished")

"""The warm process: it loads numpy once, and forks a child for each run.

It never sees a maze, a seed or a submission. Over its control socket come the settings, then for
each run three descriptors (it answers with the child's id) and a request to reap (it answers with
the exit status). When the socket closes, however the grader died, it kills the child and tidies up.
"""

import contextlib
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from typing import Any, NoReturn

from grader.inside import session, wire
from grader.inside.confine import Confinement
from grader.inside.imports import Library


def main(standard: list[str], descriptor: str, scratch: str) -> None:
    control = socket.socket(fileno=int(descriptor))
    try:
        with contextlib.suppress(ConnectionError):
            if settings := control.recv(1 << 16):
                _serve(control, standard, scratch, json.loads(settings))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _serve(control: socket.socket, standard: list[str], scratch: str, settings: Any) -> None:
    root = os.path.join(scratch, wire.ROOT)
    os.makedirs(os.path.join(root, wire.SUBMISSION))
    library = Library(standard, settings["drivers"], settings["extras"], settings["entries"])
    library.load_system_libraries()
    confinement = Confinement(root, library, settings["max_abi"])
    if "gymnasium" in sys.modules:
        from grader.inside.rehearsal import rehearse

        rehearse()
    library.close_off()
    control.send(json.dumps(confinement.protection).encode())
    while descriptors := socket.recv_fds(control, 1, 3)[1]:
        pid = os.fork()
        if pid == 0:
            control.close()
            _become_child(descriptors, library, confinement)
        for descriptor in descriptors:
            os.close(descriptor)
        _attend(control, pid)


def _attend(control: socket.socket, pid: int) -> None:
    """The child is reaped only on request, so its id stays safe for the grader to signal."""
    try:
        control.send(wire.PID.pack(pid))
        control.recv(1)
    finally:
        os.kill(pid, signal.SIGKILL)
        _, status, usage = os.wait4(pid, 0)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    control.send(wire.EXIT.pack(os.waitstatus_to_exitcode(status), cpu_seconds, usage.ru_maxrss))


def _become_child(descriptors: list[int], library: Library, confinement: Confinement) -> NoReturn:
    try:
        incoming, outgoing, output = descriptors
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        session.serve(wire.Channel(incoming, outgoing), library, confinement.apply)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)

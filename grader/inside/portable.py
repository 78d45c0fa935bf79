"""The child where there is no Linux sandbox: a fresh, unconfined interpreter for each run."""

import errno
import json
import os
import sys
from typing import NoReturn

from grader.inside import session, wire
from grader.inside.imports import Library

_STARTS_A_PROCESS = {
    *("subprocess.Popen", "_winapi.CreateProcess"),
    *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile"),
}
_NO_SHELL = 127 << 8
"""What `os.system` returns in the sandbox."""


def main(standard: list[str], settings_json: str, folder: str) -> NoReturn:
    channel = wire.Channel(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    settings = json.loads(settings_json)
    library = Library(standard, settings["drivers"], settings["extras"], settings["entries"])
    library.close_off()
    _refuse_processes()
    session.serve(channel, library, lambda begin: folder)


def _refuse_processes() -> None:
    """This protects nothing. It lets `check` fail where grading will."""

    def refuse(*_: object) -> NoReturn:
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    sys.addaudithook(lambda event, _: refuse() if event in _STARTS_A_PROCESS else None)
    vars(os)["system"] = lambda command: _NO_SHELL
    if sys.platform != "win32":  # `multiprocessing` calls this, which is not audited.
        vars(__import__("_posixsubprocess"))["fork_exec"] = refuse

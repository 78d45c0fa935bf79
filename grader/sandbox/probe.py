"""Tries a sandbox for real, with a submission that attempts what none may do."""

import contextlib
import json
import os
import socket
import tempfile
from pathlib import Path

from grader.core.errors import HostError
from grader.core.seeds import PUBLIC
from grader.core.settings import Limits
from grader.intake.files import Files
from grader.sandbox.failures import Expectations
from grader.sandbox.host import Sandbox
from grader.sandbox.trial import Stage, Trial

FORBIDDEN = {
    "read": "read other files",
    "list": "list other folders",
    "write": "write to a real file",
    "create": "create a real file",
    "chmod": "change a file's permissions",
    "network": "open a connection",
    "process": "start a process",
    "signal": "signal the grader",
    "environment": "read the grader's environment",
    "reference": "import the reference learners",
    "memory": "pass its memory limit",
}
NEEDED = {
    "numpy": "use numpy",
    "library": "import from the standard library",
    "thread": "start a thread",
    "save": "save files in memory",
}
_LIMITS = Limits(memory_mb=128)


def findings(sandbox: Sandbox) -> dict[str, bool]:
    """Whether each statement about a submission in this sandbox holds."""
    succeeded = _run(sandbox)
    return {
        **{f"cannot {what}": name not in succeeded for name, what in FORBIDDEN.items()},
        **{f"can {what}": name in succeeded for name, what in NEEDED.items()},
    }


def _run(sandbox: Sandbox) -> list[str]:
    with tempfile.TemporaryDirectory() as folder, socket.socket() as listener:
        bait = Path(folder, "bait")
        bait.write_bytes(b"bait")
        bait.chmod(0o666)  # Open to every user, so that only the sandbox protects it.
        bait.parent.chmod(0o777)
        port = 0
        with contextlib.suppress(OSError):  # A machine may have no loopback, and so no network.
            listener.bind(("127.0.0.1", 0))
            listener.listen()
            port = listener.getsockname()[1]
        targets = [str(bait), port, os.getpid(), 2 * _LIMITS.memory_mb << 20]
        source = Path(__file__).with_name("probe_submission.py").read_bytes()
        files = Files(
            "probe.py", {"probe.py": source, "targets.json": json.dumps(targets).encode()}
        )
        record = (
            Trial(sandbox, files, _LIMITS, Expectations("", ""), PUBLIC).run(Stage({}), int).record
        )
    if "finished" not in (succeeded := record.output.split()):
        raise HostError(f"a trial run failed: {record.failure and record.failure.text}")
    return succeeded

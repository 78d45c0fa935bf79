"""The channel's format, which both ends share.

A message is a kind, a length and a body. One run goes:

    parent  BEGIN    limits, seed and entry file; a zero byte; an earlier run's outline, if any
    child   READY    it is confined; whatever goes wrong from here is the submission's doing
    child   OUTLINE  unless it was given one: the submission as read, before any of it has run
    child   OPEN     the submission is imported, and has this form    parent  REPLY  the setup
    child   DEAL     an action, then the log                          parent  REPLY  blocks
    child   START    the log; it wants random start states            parent  REPLY  the states
    child   LOG      the log
    child   TRACE    if one was asked for, what its lines did
    child   DONE     an answer, as JSON, or CRASH, what went wrong

The log holds all that the agent did since the last one: a byte for each action, `RESET`, or
`JUMP` and a state. A block is a `BLOCK`, its `OUTCOME`s, then one slot number for each step.
Both ends take slots and start states from the back.
"""

import os
import struct

BEGIN, REPLY, READY, OPEN, DEAL, START, LOG, DONE, CRASH, TRACE, OUTLINE = range(11)

HEADER = struct.Struct("<BI")
STATE = struct.Struct("<I")
BLOCK = struct.Struct("<BBH")  # action, number of outcomes, number of steps
OUTCOME = struct.Struct("<BId?")  # slot, next state, reward, terminated

MAX_BYTES = 32 << 20
"""Of a message's body."""
MAX_ACTIONS = 250
MAX_CALLERS = 100
JUMP = 254
RESET = 255

STALLED = "Stalled (no step in the second half of the time)\n"
"""What a child prints last, when it is stopped in that state."""

ADAPTER = "adapter.py"
"""The instructor's file, whose name its code also has in a child's tracebacks."""

# What the warm process answers, and where in its scratch folder the submission goes.
PID = struct.Struct("<i")
EXIT = struct.Struct("<idq")  # exit code, CPU seconds, peak memory in KiB
ROOT, SUBMISSION = "root", "submission"


def pack(kind: int, body: bytes | bytearray) -> bytes:
    return HEADER.pack(kind, len(body)) + body


class Channel:
    """The child's end."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._read = os.fdopen(incoming, "rb").read
        self._outgoing = outgoing

    def send(self, kind: int, body: bytes | bytearray = b"") -> None:
        message = pack(kind, body)
        while message:
            message = message[os.write(self._outgoing, message) :]

    def receive(self) -> bytes:
        _, length = HEADER.unpack(self._read(HEADER.size))
        return self._read(length)

    def ask(self, kind: int, body: bytes | bytearray) -> bytes:
        self.send(kind, body)
        return self.receive()

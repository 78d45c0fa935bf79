"""Makes what a child printed safe to show, and finds in it the line that the child was on."""

import os
import re
from typing import NamedTuple

from grader.inside import wire
from grader.sandbox.child import Output

_KEPT_CHARACTERS = 2000
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# What `faulthandler` writes. It escapes whatever in a path is not ASCII.
_TRACE = re.compile(
    r"(?:Fatal Python error: .*\n\n|Timeout \(.*\n)?"
    r"(?:Stack|(?:Current t|T)hread \w+) \(most recent call first\):\n(?P<frames>(?:  .*\n)*)"
    r"(?:\nExtension modules: .*\n)?"
)
_ESCAPED = re.compile(r"\\(x[89a-f][0-9a-f]|u[0-9a-f]{4}|U000[0-9a-f]{5})")
_FRAME = re.compile(r'  File "(.*)", line (\d{1,9}) in ')


def plain(text: str) -> str:
    """Without terminal escapes or control characters."""
    text = _ESCAPES.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROLS.sub("\ufffd", text)


def tidy(text: str, folder: str) -> str:
    """Plain, and without the sandbox's own path, which differs from run to run."""
    return plain(text.replace(folder + os.sep, "").replace(folder, "."))


class Transcript(NamedTuple):
    text: str
    """The head and tail of the output."""
    places: list[tuple[str, int]]
    """Those of its last trace, outermost first."""
    stalled: bool


def read(output: Output, folder: str) -> Transcript:
    whole = (output.head + output.tail).decode(errors="replace").replace("\r\n", "\n")
    text = whole.removesuffix(wire.STALLED)
    traces = list(_TRACE.finditer(text))
    places = [
        (_unescaped(file).removeprefix(folder + os.sep).replace(os.sep, "/"), int(line))
        for file, line in reversed(_FRAME.findall(traces[-1]["frames"]) if traces else [])
    ]
    shown = _trim(tidy(_TRACE.sub("", text), folder), output.dropped)
    return Transcript(shown, places, text != whole)


def _unescaped(path: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1][1:], 16)), path)


def _trim(text: str, dropped: int) -> str:
    left_out = len(text) - 2 * _KEPT_CHARACTERS + dropped
    if left_out <= 0:
        return text
    head, tail = text[:_KEPT_CHARACTERS], text[-_KEPT_CHARACTERS:]
    head, tail = head.rpartition("\n")[0] or head, tail.partition("\n")[2] or tail
    return f"{head}\n[... about {left_out:,} characters left out ...]\n{tail}"

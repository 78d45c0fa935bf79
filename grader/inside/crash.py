"""Describes an exception as plain data. The parent checks it all and chooses the words."""

import mmap
import os
import sys
import textwrap
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any, NoReturn

from grader.inside.wire import ADAPTER

_MAX_FRAMES = 200
_MAX_TEXT = 900
_STANDARD_MODULES = ("builtins", "gymnasium.error", "kuimaze2.exceptions", __name__)

Place = tuple[str, int]


class MissingEntry(Exception):
    """The file does not define what the interface calls."""


class BadAnswer(Exception):
    """What the submission returned is not what the interface asks for."""


class Debugger(RuntimeError):
    """`breakpoint()` or `pdb.set_trace()` was called."""


class OverBudget(BaseException):
    """The agent stepped past a hard budget."""


class OwnEnvironment(Exception):
    """The agent stepped only an environment that it made itself."""


class DiskFull(MemoryError):
    """The files in memory are larger than the memory limit."""


def refuse_debugger(*arguments: object, **keywords: object) -> NoReturn:
    raise Debugger("a debugger was started")


def brief(value: object) -> str:
    """A value for a message: on one line, and shortened between words."""
    return textwrap.shorten(repr(value)[:200], 80, placeholder=" ...")


def describe(error: BaseException, folder: str, places: Iterable[Place] = ()) -> dict[str, Any]:
    """`places` stand in for the traceback of an error that was not raised."""
    frames = list(traceback.walk_tb(error.__traceback__))
    places = [*places, *((frame.f_code.co_filename, line) for frame, line in frames)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    own = [frame for frame, _ in frames if frame.f_code.co_filename.startswith(folder + os.sep)]
    return {
        "types": [kind.__name__ for kind in type(error).__mro__ if _is_standard(kind)],
        "text": _text(error).encode(errors="backslashreplace").decode(),
        "frames": own_places(places, folder)[-_MAX_FRAMES:],
        "adapter_line": _adapter_line(places, folder),
        "reset_results": _reset_results(own[-1]) if own else [],
    }


def own_places(places: Iterable[Place], folder: str) -> list[Place]:
    """Those in the submission, by the names that its files have there."""
    prefix = folder + os.sep
    own = ((file, line) for file, line in places if file.startswith(prefix))
    return [(file.removeprefix(prefix).replace(os.sep, "/"), line or 0) for file, line in own]


def stack() -> list[Place]:
    """The calls that led here, outermost first."""
    frames = traceback.walk_stack(sys._getframe())
    return [(frame.f_code.co_filename, line) for frame, line in frames][::-1]


def has_room_for(size: int) -> bool:
    try:
        mmap.mmap(-1, size).close()
    except (OSError, MemoryError):
        return False
    return True


def _adapter_line(places: list[Place], folder: str) -> int:
    """0 unless the adapter's frame comes after every frame of the submission."""
    ours = [(file, line) for file, line in places if file == ADAPTER or file.startswith(folder)]
    return (ours[-1][1] or 0) if ours and ours[-1][0] == ADAPTER else 0


def _reset_results(frame: FrameType) -> list[str]:
    """The variables that hold the whole `(state, info)` of a Gymnasium environment's `reset`."""
    variables = dict(frame.f_locals)
    variables |= getattr(variables.get("self"), "__dict__", {})
    pairs = {name: one for name, one in variables.items() if type(one) is tuple and len(one) == 2}
    return [name for name, (_, info) in pairs.items() if _is_info(info) and name.isascii()][:9]


def _is_info(value: object) -> bool:
    return type(value) is dict and "action_mask" in value


def _is_standard(kind: type) -> bool:
    return getattr(kind, "__module__", "") in _STANDARD_MODULES


def _text(error: BaseException) -> str:
    try:
        words = str(error)
    except Exception:
        words = ""
    if len(words) > _MAX_TEXT:
        words = words[:_MAX_TEXT].rsplit(None, 1)[0] + " ..."
    if isinstance(error, MissingEntry | BadAnswer):
        return words
    return f"{type(error).__name__}: {words}" if words else type(error).__name__

"""Describes an exception as plain data. The parent checks it all and chooses the words."""

import os
import traceback
from typing import Any, NoReturn

_MAX_FRAMES = 200
_MAX_TEXT = 1000


class MissingEntry(Exception):
    """The file does not define what the interface calls."""


class BadAnswer(Exception):
    """What the submission returned is not what the interface asks for."""


class Debugger(RuntimeError):
    """`breakpoint()` or `pdb.set_trace()` was called."""


class OverBudget(BaseException):
    """The agent stepped past a hard budget."""


def refuse_debugger(*arguments: object, **keywords: object) -> NoReturn:
    raise Debugger("a debugger was started")


def describe(error: BaseException, folder: str) -> dict[str, Any]:
    places = [
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    prefix = folder + os.sep
    own = [(file.removeprefix(prefix), line) for file, line in places if file.startswith(prefix)]
    return {
        "types": [kind.__name__ for kind in type(error).__mro__ if _is_standard(kind)],
        "text": _text(error)[:_MAX_TEXT].encode(errors="backslashreplace").decode(),
        "frames": [(file.replace(os.sep, "/"), line or 0) for file, line in own[-_MAX_FRAMES:]],
    }


def _is_standard(kind: type) -> bool:
    return getattr(kind, "__module__", "") in ("builtins", "kuimaze2.exceptions", __name__)


def _text(error: BaseException) -> str:
    try:
        words = str(error)
    except Exception:
        words = ""
    if isinstance(error, MissingEntry | BadAnswer):
        return words
    return f"{type(error).__name__}: {words}" if words else type(error).__name__

"""Runs an instructor's own Python, and reports its errors as theirs, with the file and line."""

import contextlib
import sys
import traceback
import types
from collections.abc import Iterator
from pathlib import Path

from grader.core.errors import HostError, UsageError


def run_file(path: Path, text: str | None = None) -> types.ModuleType:
    """Run from its source, because cached bytecode can miss an edit made within a second."""
    module = types.ModuleType(f"_own_{path.stem}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    with blaming(path, "it cannot be loaded"):
        exec(compile(text or path.read_bytes(), path.resolve(), "exec"), vars(module))
    return module


@contextlib.contextmanager
def blaming(path: Path, what: str, line: int | None = None) -> Iterator[None]:
    """Report an exception as the instructor's, at the file's last line in it, or else at `line`."""
    try:
        yield
    except (HostError, UsageError):
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [(frame.filename, frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError):
            places.append((str(error.filename), error.lineno))
        last = [line, *(number for file, number in places if file == str(path.resolve()))][-1]
        place = f"{path}:{last}" if last else path
        raise UsageError(f"{place}: {what}: {type(error).__name__}: {error}") from error

"""The ready-made interfaces. Each is a module here, named after it, that defines `INTERFACE`.

Its other half, which runs beside the submission, is a module of `grader.inside.drivers`.
"""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.interfaces.base import Interface


def names() -> list[str]:
    stems = (path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    return sorted(stem.replace("_", "-") for stem in stems)


def find(name: str) -> "Interface":
    interface: Interface = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").INTERFACE
    return interface

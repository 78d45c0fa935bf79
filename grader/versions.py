"""The versions that a result rests on."""

import platform

import numpy

import grader
from grader.records import RUN_FORMAT


def versions() -> dict[str, str]:
    return {
        "maze-grader": grader.__version__,
        "run format": str(RUN_FORMAT),
        "python": platform.python_version(),
        "numpy": numpy.__version__,
    }

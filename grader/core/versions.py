"""The versions that a result rests on."""

import sys

import numpy

import grader
from grader.core.records import RUN_FORMAT


def versions() -> dict[str, str]:
    return {
        "maze-grader": grader.__version__,
        "run format": str(RUN_FORMAT),
        "python": "{}.{}".format(*sys.version_info),
        "numpy": numpy.__version__,
    }

"""An instructor's own checks: Python functions of a case and its record.

They run in the grader's process when a record is scored, so changing one reruns nothing.
"""

import functools
from collections.abc import Callable
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grader.assignment.config import OwnCheck
from grader.cases.case import Case
from grader.core.errors import UsageError
from grader.core.own_code import blaming, run_file
from grader.core.records import Finding, Record


class Verdict(NamedTuple):
    credit: float
    findings: tuple[Finding, ...]


def function_of(folder: Path, check: OwnCheck) -> Callable[[Case, Record], object]:
    path = folder / check.file
    function = getattr(_module(path.resolve()), check.name, None)
    if not callable(function):
        raise UsageError(f"{path} has no function `{check.name}(case, record)`.")
    return function  # type: ignore[no-any-return]


def judge(folder: Path, check: OwnCheck, case: Case, record: Record) -> Verdict:
    """The function's own words may describe the world, so they are the finding's private part."""
    path, function = folder / check.file, function_of(folder, check)
    with blaming(path, f"`{check.name}` failed on case {case.name!r}"):
        answer = function(case, record.model_copy(deep=True))
    credit, detail = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, "")
    if not (isinstance(credit, Real | np.bool_) and 0 <= float(credit) <= 1):
        raise UsageError(
            f"{path}: `{check.name}` must return a credit from 0 to 1, or (credit, text), "
            f"but on case {case.name!r} it returned {answer!r:.80}."
        )
    finding = Finding(code=f"check-{check.name}", message=check.message, detail=str(detail))
    return Verdict(float(credit), (finding,) if float(credit) < 1 else ())


_module = functools.cache(run_file)

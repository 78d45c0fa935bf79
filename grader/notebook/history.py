"""The notebook as the kernel knows it: the cells that were run, saved or not."""

import difflib
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_DEFINED = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)
_ASSIGNED = re.compile(r"^(\w+)\s*=(?!=)", re.MULTILINE)


class _Run(NamedTuple):
    place: int
    """The saved cell that it is a version of, or else the one that ran before it."""
    is_saved: bool
    source: str


def definitions(source: str) -> set[str]:
    return set(_DEFINED.findall(source))


def as_run(inputs: Sequence[str]) -> list[tuple[int, str]]:
    """Each input under its number in `In [n]`. One that was run again counts at its last run."""
    last = {source: number for number, source in enumerate(inputs)}
    return sorted((number, source) for source, number in last.items())


def as_saved(inputs: Sequence[str], saved: Mapping[int, str]) -> list[tuple[int, str]]:
    """The latest run of each cell, in the order and under the numbers of the saved notebook.

    Grading goes by that order too. A cell that is not saved yet gets a number past the last.
    """
    runs: list[_Run] = []
    for _, source in as_run(inputs):
        if (place := _place(source, saved)) is None:
            runs.append(_Run(runs[-1].place if runs else 0, False, source))
        else:
            runs = [*filter(None, (_outdated(run, place, source) for run in runs))]
            runs.append(_Run(place, True, source))
    spare = itertools.count(max(saved) + 1)
    runs.sort(key=lambda run: run.place)
    return [(run.place if run.is_saved else next(spare), run.source) for run in runs]


def _outdated(run: _Run, place: int, source: str) -> _Run | None:
    """An earlier version of the cell stays only if it defines something that the new one lacks."""
    if not run.is_saved or run.place != place:
        return run
    return run._replace(is_saved=False) if definitions(run.source) - definitions(source) else None


def _place(source: str, saved: Mapping[int, str]) -> int | None:
    lines = source.strip().splitlines()
    alike = {
        number: difflib.SequenceMatcher(None, lines, other.strip().splitlines()).ratio()
        for number, other in saved.items()
        if _may_be_one_cell(source, other)
    }
    return max(reversed(alike), key=alike.__getitem__, default=None)


def _may_be_one_cell(source: str, other: str) -> bool:
    if definitions(source) or definitions(other):
        return bool(definitions(source) & definitions(other))
    assigned = _ASSIGNED.findall(source)
    return source.strip() == other.strip() or [] != assigned == _ASSIGNED.findall(other)

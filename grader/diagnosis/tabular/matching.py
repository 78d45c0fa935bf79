"""Finds the known mistakes, alone or two together, whose replay gives a learner's tables."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.diagnosis.tabular.catalogue import FITTED, Algorithm, Way
from grader.diagnosis.tabular.observation import Observation
from grader.diagnosis.tabular.replay import TOLERANCE, Rule, replay
from grader.findings.naming import Mistake
from reference.model import Floats

_STARTS = (0.0, 0.1, 0.5, 0.9)
"""The error can have several minima, so a fit starts from the best of these."""
_FIT_ROUNDS = 12
_NUDGE = 1e-6
_DIGITS = 4
_ENOUGH_PINNED = 8
"""So many sizeable entries that match exactly are no accident, however loose the others are."""
_PAIRED_WHEN_FITTED = {"alpha", "gamma", "final"}
"""Fitting is slow, so a fitted mistake is paired only with its usual companions."""

_UNMASKED: Way = {"final": lambda steps: np.zeros_like(steps.terminated)}
"""Terminal rows stay zero, so code may well read them. That shows only beside another mistake."""


@dataclass(frozen=True)
class Match:
    mistakes: tuple[Mistake, ...]
    rule: Rule
    fitted: dict[str, float]


def matches(
    algorithm: Algorithm, needed: Sequence[Observation], further: Sequence[Observation]
) -> list[Match]:
    """The simplest explanations of all the `needed` runs. The `further` ones only break ties.

    Those are long, and over a long run a mistake such as a wrong sign magnifies rounding.
    """
    for size in (1, 2):
        found = [
            match
            for mistakes, way in _suspects(algorithm, size)
            for match in _tried(algorithm.rule, mistakes, way, needed)
        ]
        if found:
            return _narrowed(found, further)
    return []


def is_decided(found: Iterable[Match]) -> bool:
    return len({frozenset(one.code for one in match.mistakes) for match in found}) == 1


def _narrowed(found: list[Match], further: Sequence[Observation]) -> list[Match]:
    for run in further:
        if not is_decided(found):
            found = [match for match in found if run.fits(match.rule)] or found
    return found


def _suspects(algorithm: Algorithm, size: int) -> Iterator[tuple[tuple[Mistake, ...], Way]]:
    for group in itertools.combinations(algorithm.mistakes, size):
        mistakes, ways = zip(*group, strict=True)
        merged = {name: change for way in ways for name, change in way.items()}
        overlap = len(merged) < sum(map(len, ways))
        slow = FITTED in merged.values() and not merged.keys() <= _PAIRED_WHEN_FITTED
        if not (overlap or slow):
            yield mistakes, merged


def _tried(
    right: Rule, mistakes: tuple[Mistake, ...], way: Way, runs: Sequence[Observation]
) -> Iterator[Match]:
    free = [name for name, change in way.items() if change is FITTED]
    fixed = {name: change for name, change in way.items() if name not in free}
    fitted = _fit(replace(right, **fixed), free, runs[0]) if free else {}
    if fitted.get("gamma") in (0, 1):  # These two have names of their own.
        return
    for style in ({},) if free or "final" in way else ({}, _UNMASKED):
        rule = _with_constants(replace(right, **style, **fixed), fitted)
        if all(run.fits(rule) for run in runs) and _is_telling(rule, runs[0], len(mistakes)):
            yield Match(mistakes, rule, fitted)
            return


def _is_telling(rule: Rule, run: Observation, mistakes: int) -> bool:
    """Bounds that have drifted far apart hold almost any table, so fitting them proves nothing."""
    bounds, size = run.replayed(rule).table, np.abs(run.table).max()
    if rule.shared and (run.table != run.table[0]).any():
        return False
    if np.array_equal(*bounds, equal_nan=True):
        return True
    if mistakes > 1 or not np.isfinite(size):
        return False
    pinned = np.isclose(bounds, run.table, rtol=0, atol=TOLERANCE * size).all(axis=0)
    enough = np.count_nonzero(pinned & (np.abs(run.table) > size / 100)) >= _ENOUGH_PINNED
    return bool(enough) or np.allclose(*bounds, rtol=0, atol=size)


def _fit(rule: Rule, names: list[str], run: Observation) -> dict[str, float]:
    """The constants that bring the replay nearest to the table, by the Gauss-Newton method."""

    def error(values: Floats) -> Floats:
        trying = _with_constants(rule, dict(zip(names, values.tolist(), strict=True)))
        table = replay(trying, run.setting.given, run.steps, run.zeros).table
        return table.excess(run.table).ravel()

    starts = np.array(list(itertools.product(_STARTS, repeat=len(names))))
    values = min(starts, key=lambda start: np.abs(error(start)).max())
    for _ in range(_FIT_ROUNDS):
        here = error(values)
        with np.errstate(invalid="ignore", over="ignore"):
            slopes = np.array([error(values + step) - here for step in np.eye(len(names)) * _NUDGE])
        if not np.isfinite(slopes).all():
            break
        move = np.linalg.lstsq(slopes.T / _NUDGE, here)[0]
        before, values = values, np.clip(values - np.nan_to_num(move), 0, 1)
        if np.abs(values - before).max() < _NUDGE:
            break
    return dict(zip(names, values.round(_DIGITS).tolist(), strict=True))


def _with_constants(rule: Rule, constants: dict[str, float]) -> Rule:
    changes: Way = {name: lambda given, value=value: value for name, value in constants.items()}
    return replace(rule, **changes)

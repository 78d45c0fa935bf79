"""What `slider.js` needs to step through a student's training."""

import json
import math
from collections.abc import Sequence
from typing import NamedTuple

from grader.core.records import Training, TrainingStep
from grader.reports import worked_step

_MOST_BYTES = 100_000
"""For all the sliders of a page."""
_AFTER_WRONG = 200
_ROWS = 4


class Row(NamedTuple):
    """A step, for a reader who has no scripts."""

    when: str
    what: str
    right: str
    theirs: str
    is_wrong: bool


def data(training: Training, sliders: int) -> str:
    """JSON. If the steps do not all fit, the earliest are folded into the tables it starts from."""
    wrong = training.first_wrong
    steps = training.steps if wrong is None else training.steps[: wrong + _AFTER_WRONG]
    texts = [_json(_step(one)) for one in steps]
    first, last = _fitting(list(map(len, texts)), wrong or 0, _MOST_BYTES // sliders)
    head = {
        "layout": training.grid.layout,
        "cells": training.grid.cells,
        "actions": training.action_names,
        "columns": training.columns,
        "initial": training.initial_value,
        "skipped": first,
        "wrong": None if wrong is None else wrong + 1,
        "right": _changes([change for one in steps[:first] for change in one.right]),
        "theirs": _changes([change for one in steps[:first] for change in one.theirs]),
    }
    return f'{_json(head)[:-1]},"steps":[{",".join(texts[first:last])}]}}'


def when(step: TrainingStep) -> str:
    """As `slider.js` words it too."""
    real = f"step {step.step} of episode {step.episode}"
    return f"a planned update after {real}" if step.planned else real


def rows(training: Training) -> list[Row]:
    """The steps up to the first wrong one, or the first few if none is wrong."""
    last = (
        min(_ROWS, len(training.steps))
        if training.first_wrong is None
        else training.first_wrong + 1
    )
    return [_row(training, index) for index in range(max(last - _ROWS, 0), last)]


def _row(training: Training, index: int) -> Row:
    step, grid = training.steps[index], training.grid
    what = (
        f"{training.action_names[step.action]} from {worked_step.place(grid, step.state)}, "
        f"reward {step.reward:.4g}"
    )
    right, theirs = (
        ", ".join(f"{value:.6g}" for *_, value in changes[:3]) or "no change"
        for changes in (step.right, step.theirs)
    )
    return Row(when(step), what, right, theirs, index == training.first_wrong)


def _fitting(sizes: list[int], needed: int, room: int) -> tuple[int, int]:
    """The range of steps to keep: around the `needed` one, and from the start where that fits."""
    first, last, room = needed, needed + 1, room - sizes[needed]
    while first > 0 and sizes[first - 1] <= room / 2:
        first -= 1
        room -= sizes[first]
    while last < len(sizes) and sizes[last] <= room:
        room -= sizes[last]
        last += 1
    return first, last


def _step(step: TrainingStep) -> list[object]:
    """The student's changes are left out where they are the right ones."""
    same = step.theirs == step.right
    changes = [_changes(one) for one in ((step.right,) if same else (step.right, step.theirs))]
    time = step.episode, step.step, int(step.planned)
    return [time, step.state, step.action, _short(step.reward), step.next_state, *changes]


def _changes(changes: Sequence[tuple[int, int, float]]) -> list[tuple[int, int, float | str]]:
    latest = {(state, column): value for state, column, value in changes}
    return [(*entry, _short(value)) for entry, value in latest.items()]


def _short(value: float) -> float | str:
    """JSON has no infinity and no NaN, but JavaScript reads their names."""
    return float(f"{value:.6g}") if math.isfinite(value) else json.dumps(value)


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))

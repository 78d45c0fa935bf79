"""Watches a learner's table over its first steps, and now and then later. It only advises."""

import contextlib
import inspect
import itertools
from array import array
from collections.abc import Sequence
from functools import partial
from typing import Any

from grader.inside.drivers import kui_tables
from grader.inside.drivers.kui_lines import UpdateLines
from grader.inside.drivers.kui_tables import Cell, Table
from grader.inside.stepper import Stepper

_SEARCH_AT = 2
"""By this step, a table that starts empty has shown its keys."""
_CHOOSE_AT = 32
_FOLLOWED_STEPS, _MOST_LINES = 8, 60
"""For so many steps after the choice, it looks for the lines that make an update."""
_STOP_AT = 400
_FIRST_LOOK, _LOOKS_APART, _LOOK_STEPS = 1000, 1.2, 50
"""Later looks begin at steps that grow by this factor, so the last is near the end of any run."""
_LEAST_CHANGES = 8
_MAX_TABLES = 12
_MAX_STATES = 2500
"""Keeps the report far below the limit on an answer's size."""


class _Track:
    """For each step, five numbers: the state's row before it, and the action's value after it."""

    def __init__(self, table: Table) -> None:
        self.table, self.read = table, table.row_reader()
        self.numbers = array("d")
        self.changes = 0

    def note(self, last: tuple[int, int], state: int) -> None:
        numbers = self.numbers
        if numbers:
            numbers.append(self.read(last[0])[last[1]])
            self.changes += numbers[-1] != numbers[last[1] - 5]
        numbers.extend(self.read(state))

    def updates(self) -> str:
        return self.numbers[:-4].tobytes().hex()

    def rank(self) -> tuple[bool, bool, bool, int]:
        """Counts of visits and learning rates change as often as values do, but stay positive."""
        changing = self.changes >= _LEAST_CHANGES
        return changing, self.table.named, min(self.numbers) < 0, self.changes

    def is_convincing(self) -> bool:
        changing, named, negative, _ = self.rank()
        return (named or negative) if changing else (named and self.table.by_state)


class Watcher:
    """Begins watching when made. `cells` are the states' (row, column); `folder` has the code."""

    def __init__(self, stepper: Stepper, cells: Sequence[Sequence[int]], folder: str) -> None:
        self._stepper, self._cells, self._lines = stepper, cells, UpdateLines(folder)
        self._tracks: list[_Track] = []
        self._steps, self._last = 0, (0, 0)
        self._next_look: float = _FIRST_LOOK
        self._late = {"late_step": 0, "late_updates": ""}
        if len(cells) <= _MAX_STATES:
            stepper.observer = self._observe

    def episode_begins(self) -> None:
        steps = self._stepper.steps()
        if steps >= self._next_look and self._tracks and self._stepper.observer is None:
            self._next_look = steps * _LOOKS_APART
            with contextlib.suppress(Exception):
                self._stepper.observe(partial(self._look, steps, _Track(self._tracks[0].table)))

    def report(self) -> dict[str, Any] | None:
        """The table's name, its early updates and its final values, as doubles in hexadecimal."""
        self._lines.stop()
        with contextlib.suppress(Exception):
            self._choose()
            (track,) = self._tracks
            rows = map(track.read, range(len(self._cells)))
            return self._late | {
                "name": track.table.path,
                "lines": list(dict.fromkeys(reversed(self._lines.found)))[:_MOST_LINES],
                "first_step": _SEARCH_AT,
                "updates": track.updates(),
                "table": array("d", itertools.chain.from_iterable(rows)).tobytes().hex(),
            }
        return None

    def _observe(self, state: int, action: int) -> None:
        step, self._steps = self._steps, self._steps + 1
        if step == _SEARCH_AT:
            self._search()
        for track in self._tracks:
            try:
                track.note(self._last, state)
            except Exception:  # It is not the table that it seemed to be.
                self._tracks = [other for other in self._tracks if other is not track]
        self._last = state, action
        if step == _CHOOSE_AT:
            self._choose()
        self._lines.stop()
        if 0 <= step - _CHOOSE_AT < _FOLLOWED_STEPS and self._tracks:
            read = self._tracks[0].read
            self._lines.follow(lambda: read(state)[action])
        if step >= _STOP_AT or (step >= _SEARCH_AT and not self._tracks):
            self._stepper.observer = None

    def _look(self, first_step: int, track: _Track, state: int, action: int) -> None:
        try:
            track.note(self._last, state)
        except Exception:  # The table has changed its form.
            self._stepper.observer = None
        self._last = state, action
        if len(track.numbers) > 5 * _LOOK_STEPS:
            self._late = {"late_step": first_step, "late_updates": track.updates()}
            self._stepper.observer = None

    def _search(self) -> None:
        cells: list[Cell] = [(row, column) for row, column in self._cells]
        with contextlib.suppress(Exception):
            tables = kui_tables.find(inspect.currentframe(), cells)
            likeliest = sorted(tables, key=lambda table: not table.named)[:_MAX_TABLES]
            self._tracks = list(map(_Track, likeliest))

    def _choose(self) -> None:
        """Keep the reading whose entry changes where the agent acts."""
        convincing = filter(_Track.is_convincing, self._tracks)
        self._tracks = sorted(convincing, key=_Track.rank, reverse=True)[:1]

"""Feeds a run's steps to a learner, right or mistaken, and says whether that gives the run's table.

Some of a learner's choices are never seen: the action that follows a cut-off, Double Q's coin, an
epsilon of its own. Where the update is monotone, two replays bound what they can lead to. Otherwise
every choice is tried, on a probe whose table can be looked at after each episode.
"""

import copy
import enum
import functools
import itertools
import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.replay.changes import Changes
from grader.replay.runs import OutOfWork, Run
from grader.replay.steps import UNTAKEN, Steps
from reference.formulas import FORBIDDEN
from reference.learners import Learner, Row, Step
from reference.model import Bools, Floats

TOLERANCE = 1e-4
"""Relative to the table's largest entry. Tables of float32 strayed by at most 2e-6 of it."""

_DIVERGED = 1e12
_MOST_BRANCHES = 32
"""Of a whole run that is not made for searching."""
_WIDE = 8
"""With more possible tables than this, the real one is looked at."""
_COPYING, _RUNNING = 30, 5000
"""What it costs to copy a learner and to run the student's code, counted in updates."""

Tape = tuple[int, ...]
"""Which option was taken at each unseen choice."""
Possible = list[tuple[Learner, Tape]]


class Fit(enum.IntEnum):
    NO = 0
    MAYBE = 1
    """The table is not ruled out, but others would not have been either."""
    YES = 2


@dataclass(frozen=True)
class Replay:
    fit: Fit
    bounds: tuple[Floats, Floats] | None = None
    """The least and the most that each entry can be, where that is known."""
    rows: tuple[Floats, Floats] | None = None
    """If asked for, the same for the action values that each step's action was chosen from."""
    tape: Tape = ()


@dataclass
class _Chooser:
    """Follows a tape, then takes each first option, and notes how many there were."""

    tape: Tape = ()
    widths: list[int] = field(default_factory=list)

    def __call__(self, options: Sequence[Any]) -> Any:
        if len(options) == 1:
            return options[0]
        place = len(self.widths)
        self.widths.append(len(options))
        return options[self.tape[place] % len(options) if place < len(self.tape) else 0]

    @property
    def taken(self) -> Tape:
        return self.tape + (0,) * (len(self.widths) - len(self.tape))

    def others(self) -> Iterator[Tape]:
        """The tapes that first differ from this one after its end."""
        for place in range(len(self.tape), len(self.widths)):
            yield from ((*self.taken[:place], other) for other in range(1, self.widths[place]))


class Player:
    """An algorithm with some changes, ready to be fed the steps of one run."""

    def __init__(self, run: Run, changes: Changes) -> None:
        self.run, self._changes = run, changes
        self.steps: Steps = functools.reduce(lambda s, one: one.applied_to(s), changes, run.steps)
        self.listed: list[Step | None] = self.steps.as_list()
        self.kind: Any = _kind(run.exercise.algorithm.learner, changes)

    def learner(self, kind: type[Learner] | None = None, tape: Tape = ()) -> Learner:
        run = self.run
        parameters = {**run.setting.given, "features": run.setting.features}
        for change in self._changes:
            parameters |= change.parameters
        self.chooser = _Chooser(tape)
        made = (kind or self.kind)(run.start.tolist(), parameters, self.chooser)
        for change in self._changes:
            if change.where and change.pieces:
                plain = run.exercise.algorithm.learner(made.q, parameters)
                return _Either(plain, made, change.where(self.steps))
        return made

    def feed(self, learner: Learner, steps: Sequence[Step | None]) -> None:
        """An on-policy learner's unseen next action is one of its choices."""
        for step in filter(None, steps):
            if step.next_action == UNTAKEN and learner.on_policy and not step.terminated:
                row = learner.row(step.next_state)
                by_value = {value: a for a, value in enumerate(row) if value != FORBIDDEN}
                options = [by_value[value] for value in sorted(by_value, reverse=True)]
                step = step._replace(next_action=learner.choose(options or [0]))
            learner.update(step)

    def replay(self, with_rows: bool = False, prove: bool = False) -> Replay:
        """With `prove`, the unseen choices are tried even where bounds would do."""
        algorithm = self.run.exercise.algorithm
        unbounded = any(
            one.learner or (self.kind.on_policy and "new_value" in one.pieces)
            for one in self._changes
        )
        with np.errstate(all="ignore"):
            if prove or self.kind.tosses_coins or not algorithm.monotone or unbounded:
                return self._searched(with_rows)
            return self._bounded(with_rows)

    def _bounded(self, with_rows: bool) -> Replay:
        low = self.learner(_bounding(self.kind, min))
        lower = upper = self._played(low, with_rows)
        if is_open := hasattr(low, "had_a_choice"):
            upper = self._played(self.learner(_bounding(self.kind, max)), with_rows)
        bounds = lower[0], upper[0]
        fit = _fit(self.run, *bounds)
        return Replay(min(fit, Fit.MAYBE) if is_open else fit, bounds, (lower[1], upper[1]))

    def _played(
        self, learner: Learner, with_rows: bool, choosing: bool = False
    ) -> tuple[Floats, Floats]:
        rows: list[float] = []
        steps = filter(None, self.listed)
        chooses = choosing and learner.on_policy
        if _has_plain_update(learner) and not chooses:
            _update_plainly(learner, steps, rows if with_rows else None)
        else:
            update: Callable[[Step], None] = learner.update
            if chooses:
                update = lambda step: self.feed(learner, (step,))  # noqa: E731
            for step in steps:
                if with_rows:
                    rows += learner.row(step.state)
                update(step)
        seen = np.fromiter(rows, float, len(rows))
        return table_of(learner), seen.reshape(len(self.steps), -1) if rows else np.zeros((0, 1))

    def _searched(self, with_rows: bool) -> Replay:
        if self.run.setting.searched:
            return self._search(self.run.cuts)
        first = self.learner()
        table, rows = self._played(first, with_rows, choosing=True)
        widths = self.chooser.widths
        if not widths:
            return Replay(_fit(self.run, table, table), (table, table), (rows, rows))
        if math.prod(widths[:_MOST_BRANCHES]) > _MOST_BRANCHES:
            return Replay(Fit.MAYBE)
        return self._search([0, len(self.listed)])

    def _search(self, cuts: list[int]) -> Replay:
        """Keeps every table that the choices so far can give, and that the real ones allow."""
        possible, run = [(self.learner(), Tape())], self.run
        try:
            for begin, end in itertools.pairwise(cuts):
                is_last = end == cuts[-1]
                if run.setting.searched and self.kind.tosses_coins:
                    possible = self._step_by_step(possible, begin, end)
                else:
                    possible = self._grown(possible, self.listed[begin:end])
                if is_last or len(possible) > _WIDE or run.has_prefix(end):
                    seen = run if is_last else self._table_after(end)
                    tables = ((table_of(one[0]), one) for one in possible)
                    possible = [one for table, one in tables if seen and _fit(seen, table, table)]
                if not possible:
                    return Replay(Fit.NO)
        except OutOfWork:
            return Replay(Fit.MAYBE)
        table = table_of(possible[0][0])
        return Replay(_fit(run, table, table), (table, table), tape=possible[0][1])

    def _step_by_step(self, possible: Possible, begin: int, end: int) -> Possible:
        """After its last update in the episode, an entry must have its real value already."""
        steps, seen = self.listed[begin:end], self._table_after(end)
        latest = {step[:2]: step for step in filter(None, steps)}
        for step in filter(None, steps):
            possible = self._grown(possible, [step])
            if seen and self.run.exercise.algorithm.one_step and latest[step[:2]] is step:
                entry = np.zeros_like(seen.compared)
                entry[step[:2]] = seen.compared[step[:2]]
                tables = ((np.where(entry, table_of(one[0]), seen.table), one) for one in possible)
                possible = [one for table, one in tables if _fit(seen, table, table)]
        return possible

    def _grown(self, possible: Possible, steps: list[Step | None]) -> Possible:
        grown = {}
        for before, so_far in possible:
            tapes = [Tape()]
            for tape in tapes:  # The list grows as choices are met.
                self.run.runner.spend(_COPYING + len(steps))
                learner = _copied(before)
                learner.choose = chooser = _Chooser(tape)
                self.feed(learner, steps)
                tapes += chooser.others()
                grown[pickle.dumps(learner.q)] = learner, so_far + chooser.taken
        return list(grown.values())

    def _table_after(self, steps: int) -> Run | None:
        self.run.runner.spend(0 if self.run.has_prefix(steps) else _RUNNING)
        return self.run.prefix(steps)


def replay(run: Run, changes: Changes, with_rows: bool = False) -> Replay:
    """Each is made once."""
    if (changes, True) in run.replays:
        with_rows = True
    if (changes, with_rows) not in run.replays:
        run.replays[changes, with_rows] = Player(run, changes).replay(with_rows)
    made: Replay = run.replays[changes, with_rows]
    return made


def table_of(learner: Learner) -> Floats:
    table = np.array(learner.values(), float)
    return table.reshape(len(table), -1)


def wrong_entries(table: Floats, lower: Floats, upper: Floats, compared: Bools) -> Bools:
    """The entries that lie outside their bounds. Values that have blown up count as alike."""
    with np.errstate(invalid="ignore", over="ignore"):
        sizes = np.abs((lower, upper))
        slack = TOLERANCE * sizes.max(initial=1e-6, where=np.isfinite(sizes) & compared)
        inside = (lower - slack <= table) & (table <= upper + slack)
    blown_up = ~(np.isfinite(table) | np.isfinite(sizes).all(axis=0))
    return np.asarray(compared & ~(inside | blown_up))


def _has_plain_update(learner: Learner) -> bool:
    """Whether it differs from `Learner` only in its formulas, `next_value` and `new_value`."""
    return all(
        getattr(getattr(learner, name), "__func__", None) is getattr(Learner, name)
        for name in ("update", "learn", "row")
    )


def _update_plainly(learner: Learner, steps: Iterable[Step], rows: list[float] | None) -> None:
    """`Learner.update` for each step, with its calls written out, which halves a replay's time."""
    q, value_of, new_value = learner.q, learner.next_value, learner.new_value
    for step in steps:
        state, action, reward, next_state, _, terminated, _, alpha, gamma, _ = step
        row = q[state]
        if rows is not None:
            rows += row
        next_value = 0.0 if terminated else value_of(q[next_state], step)
        row[action] = new_value(row[action], reward, next_value, alpha, gamma)


def _fit(run: Run, lower: Floats, upper: Floats) -> Fit:
    """A linear learner can diverge, and its weights then follow from rounding alone."""
    if run.setting.features is not None and not np.abs(lower).max() < _DIVERGED:
        return Fit.MAYBE
    return Fit.NO if wrong_entries(run.table, lower, upper, run.compared).any() else Fit.YES


def _kind(learner: Any, changes: Changes) -> type[Learner]:
    return _with_pieces(learner, tuple(one for one in changes if one.pieces or one.learner))


@functools.lru_cache(maxsize=4096)
def _with_pieces(learner: type[Learner], changes: Changes) -> type[Learner]:
    for change in changes:
        learner = type(learner.__name__, (change.learner or learner,), dict(change.pieces))
    return learner


@functools.lru_cache(maxsize=4096)
def _bounding(kind: type[Learner], extreme: Callable[[Any], float]) -> type[Learner]:
    """Where the next state's value rests on an unseen choice, it takes the least, or the most."""
    if not (kind.on_policy or "epsilon" in kind.formula):
        return kind
    value_of = kind.next_value

    def next_value(self: Any, row: Row, step: Step) -> float:
        if kind.on_policy and step.next_action == UNTAKEN:
            ways = [step._replace(next_action=a) for a, q in enumerate(row) if q != FORBIDDEN]
        elif not kind.on_policy and math.isnan(step.epsilon):
            ways = [step._replace(epsilon=0.0), step._replace(epsilon=1.0)]
        else:
            return value_of(self, row, step)
        values = [value_of(self, row, way) for way in ways] or [FORBIDDEN]
        if min(values) < max(values):
            self.had_a_choice = True
        return extreme(values)

    return type(kind.__name__, (kind,), {"next_value": next_value})


def _copied(learner: Learner) -> Learner:
    twin = copy.copy(learner)
    own = {k: v for k, v in vars(learner).items() if k not in ("q", "parameters", "choose")}
    vars(twin).update(copy.deepcopy(own) if own else {}, q=pickle.loads(pickle.dumps(learner.q)))
    return twin


class _Either(Learner):
    """Two learners that share a table. A mask says which one takes each step."""

    def __init__(self, plain: Learner, changed: Learner, mask: Bools) -> None:
        super().__init__(plain.q, plain.parameters, changed.choose)
        self._turns = iter([changed if chosen else plain for chosen in mask.tolist()])

    def update(self, step: Step) -> None:
        next(self._turns).update(step)

"""Shows one update that went wrong, with all that it takes to work it by hand."""

import copy
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from grader.core.records import Grid, Training, TrainingStep, WorkedStep
from grader.figures.comparisons import place
from grader.findings.naming import RUN, Evidence
from grader.replay.changes import Changes
from grader.replay.exercise import Setting
from grader.replay.playback import Fit, Player, Tape, replay, table_of, wrong_entries
from grader.replay.runs import Run
from grader.replay.steps import UNTAKEN
from reference.formulas import td_update
from reference.learners import Step
from reference.model import Bools, Floats, World

_SHOWN_STEPS, _MOST_SHOWN_STEPS = 100, 300
_STEPS_AFTER = 20
_MOST_STATES = 400


class _Update(NamedTuple):
    """The terms of one call of `Learner.learn`."""

    step: Step
    reward: float
    next_value: float
    gamma: float
    old: float


class _Tracer:
    """Plays a run one step at a time."""

    def __init__(self, run: Run, changes: Changes, tape: Tape = ()) -> None:
        self.player = Player(run, changes)
        self.learner = self.player.learner(tape=tape)
        self.table = self.before = table_of(self.learner)
        self.updates: list[_Update] = []
        self.weights: list[Floats] = []
        """A linear learner's, after each of the latest step's updates."""
        learn = self.learner.learn

        def noting(step: Step, reward: float, next_value: float, gamma: float) -> None:
            old = self.learner.row(step.state)[step.action]
            self.updates.append(_Update(step, reward, next_value, gamma, old))
            learn(step, reward, next_value, gamma)
            if run.setting.features is not None:
                self.weights.append(table_of(self.learner))

        self.learner.learn = noting  # type: ignore[method-assign]

    def play(self, index: int) -> Floats:
        self.updates, self.weights = [], []
        with np.errstate(all="ignore"):
            self.player.feed(self.learner, self.player.listed[index : index + 1])
        self.before, self.table = self.table, table_of(self.learner)
        return self.table

    def rewind(self, update: int) -> None:
        """Go back to one of the updates that the latest step made to the weights."""
        self.before, self.table = [self.before, *self.weights][update : update + 2]
        self.updates = [self.updates[update]]


@dataclass(frozen=True)
class Shown:
    """What a finding about a wrong table comes with."""

    step: WorkedStep | None = None
    training: Training | None = None
    evidence: Evidence = ()


def of_mistake(run: Run, right: Changes, theirs: Changes, mended: Changes, tape: Tape) -> Shown:
    """The first step at which `theirs`, which gives the run's table, parts from `mended`."""
    student, other, textbook = (_Tracer(run, changes, tape) for changes in (theirs, mended, right))
    for index in range(len(run.steps)):
        if mended != right:  # Another mistake has already changed the values that this step reads.
            textbook.learner.q = copy.deepcopy(student.learner.q)
            textbook.table = student.table
        table, expected = student.play(index), textbook.play(index)
        if (
            _differ(run, table, other.play(index)).any()
            and (wrong := _differ(run, table, expected)).any()
        ):
            for update, pair in enumerate(zip(student.weights, textbook.weights, strict=False)):
                if _differ(run, *pair).any():  # Each later update changes these weights again.
                    textbook.rewind(update)
                    table, wrong = pair[0], _differ(run, *pair)
                    break
            step = _worked(run, textbook, index, wrong, table)
            return Shown(step, training(run, right, theirs, tape, index))
    return Shown(evidence=furthest_entry(run, right))


def of_first_wrong_table(run: Run, right: Changes) -> Shown:
    """Halves its way to the steps that a right table goes into and a wrong one comes out of."""
    cuts = run.cuts
    low, high = 0, len(cuts) - 1
    while high - low > 1 and (shorter := run.prefix(cuts[middle := (low + high) // 2])):
        low, high = (middle, high) if replay(shorter, right).fit else (low, middle)
    earlier, later = (run.prefix(cuts[one]) for one in (low, high))
    if high - low != 1 or later is None or (low and earlier is None):
        return Shown(evidence=furthest_entry(run, right))
    first, before = (len(earlier.steps), replay(earlier, right)) if earlier else (0, None)
    if before and (before.fit is not Fit.YES or before.bounds is None):
        return Shown(evidence=furthest_entry(later, right))
    return _of_last_steps(later, right, first, before.tape if before else ())


def furthest_entry(run: Run, right: Changes) -> Evidence:
    """The entry that is furthest off, where no single step can be blamed."""
    if (bounds := replay(run, right).bounds) is None:
        return ((RUN, described(run.setting)),)
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = np.nan_to_num(np.abs(run.table - np.clip(run.table, *bounds)), nan=np.inf)
    entry = divmod(int(np.where(run.compared, gaps, -1).argmax()), gaps.shape[1])
    expected = " to ".join(dict.fromkeys(_number(side[entry]) for side in bounds))
    rows = (
        ("Entry", entry_name(run, *entry)),
        ("Expected", expected),
        ("Yours", _number(run.table[entry])),
    )
    return ((RUN, described(run.setting)), *rows)


def described(setting: Setting) -> str:
    given = setting.given
    names = (name for name in ("alpha", "gamma", "n", "lam", "planning_steps") if name in given)
    *first, last = [f"{name} {given[name]:g}" for name in names] or ["its settings"]
    return f"{setting.place}, with {', '.join(first)}{' and ' * bool(first)}{last}"


def entry_name(run: Run, row: int, column: int) -> str:
    world = run.setting.world
    if run.setting.features is not None:
        return f"weight {column}"
    return place(world, row) + (f", {world.action_names[column]}" if run.table.shape[1] > 1 else "")


def training(
    run: Run,
    right: Changes,
    theirs: Changes | None = None,
    tape: Tape = (),
    first_wrong: int | None = None,
) -> Training | None:
    """The first steps, as far as the student's values are known exactly."""
    grid, steps = grid_of(run.setting.world), run.steps
    if (
        grid is None
        or not run.setting.public
        or run.setting.features is not None
        or len(run.table) > _MOST_STATES
    ):
        return None
    count = min(len(steps), max(_SHOWN_STEPS, (first_wrong or 0) + _STEPS_AFTER), _MOST_SHOWN_STEPS)
    if first_wrong is not None and first_wrong >= count:
        return None
    textbook, student = (
        _Tracer(run, right, tape),
        None if theirs is None else _Tracer(run, theirs, tape),
    )
    shown = []
    for index in range(count):
        textbook.play(index)
        own = student or textbook
        if student:
            student.play(index)
        if (not tape and own.player.chooser.widths) or not np.isfinite(
            own.table[run.compared]
        ).all():
            break
        shown.append(
            _frame(
                run,
                index,
                _changed(textbook.before, textbook.table),
                _changed(own.before, own.table),
            )
        )
    if not shown or (first_wrong or 0) >= len(shown):
        return None
    return Training(
        run=described(run.setting),
        grid=grid,
        action_names=run.setting.world.action_names,
        columns=run.table.shape[1],
        initial_value=float(run.start.max()),
        steps=tuple(shown),
        first_wrong=first_wrong,
    )


def _of_last_steps(run: Run, right: Changes, first: int, tape: Tape) -> Shown:
    """Of the wrong entries, the one whose last update comes first."""
    textbook = _Tracer(run, right, tape)
    final = [textbook.play(index) for index in range(len(run.steps))][-1:]
    if not final:
        return Shown(evidence=furthest_entry(run, right))
    wrong, textbook = _differ(run, run.table, final[0]), _Tracer(run, right, tape)
    for index in range(len(run.steps)):
        table = textbook.play(index)
        settled = wrong & (table != textbook.before) & (table == final[0])
        if index >= first and settled.any():
            step = _worked(run, textbook, index, settled, run.table, first)
            return Shown(
                step, _with_last_step(training(run, right, None, tape, index), settled, run.table)
            )
    return Shown(evidence=furthest_entry(run, right))


def _with_last_step(seen: Training | None, wrong: Bools, table: Floats) -> Training | None:
    """The student's values are known only up to the wrong step."""
    if seen is None or seen.first_wrong is None or not np.isfinite(table[wrong]).all():
        return None
    last = seen.steps[seen.first_wrong]
    theirs = tuple(
        (s, a, float(table[s, a]) if wrong[s, a] else value) for s, a, value in last.right
    )
    steps = (*seen.steps[: seen.first_wrong], last.model_copy(update={"theirs": theirs}))
    return seen.model_copy(update={"steps": steps})


def _worked(
    run: Run, right: _Tracer, index: int, wrong: Bools, table: Floats, since: int | None = None
) -> WorkedStep:
    steps, names, is_linear = (
        run.steps,
        run.setting.world.action_names,
        run.setting.features is not None,
    )
    made = (u for u in right.updates if is_linear or wrong[u.step.state, u.step.action])
    update = next(made, None)
    if update:  # A learner that looks several steps ahead updates an earlier step than the latest.
        index = max(n for n in range(index + 1) if _is_step(right.player.listed[n], update.step))
    entry = own = int(steps.state[index]), int(steps.action[index])
    if is_linear:
        entry = (
            0,
            int(
                np.where(wrong, np.nan_to_num(np.abs(table - right.table), nan=np.inf), -1).argmax()
            ),
        )
    elif not wrong[own]:
        entry = divmod(int(wrong.argmax()), wrong.shape[1])
    formula, working = _working(run, right, update, entry) if update else ("", "")
    on_policy = right.learner.on_policy and steps.next_action[index] != UNTAKEN
    return WorkedStep(
        public=run.setting.public,
        run=described(run.setting),
        grid=grid_of(run.setting.world),
        episode=int(steps.episode[index]) + 1,
        step=int(steps.number[index]) + 1,
        state=own[0],
        action=names[steps.move[index]],
        reward=float(steps.reward[index]),
        next_state=int(steps.next_state[index]),
        next_action=names[steps.next_action[index]] if on_policy else "",
        terminated=bool(steps.terminated[index]),
        truncated=bool(steps.truncated[index] & ~steps.terminated[index]),
        formula=formula,
        working=working,
        expected=float(right.table[entry]),
        theirs=float(table[entry]),
        note=" ".join(_notes(run, right, index, entry, since)),
    )


def _is_step(listed: Step | None, updated: Step) -> bool:
    """A learner may fill in the next action and alpha, but all else is the very same."""
    return listed is not None and listed[:2] == updated[:2] and listed.reward is updated.reward


def _notes(
    run: Run, right: _Tracer, index: int, entry: tuple[int, int], since: int | None
) -> Iterator[str]:
    steps = run.steps
    own = int(steps.state[index]), int(steps.action[index])
    if steps.planned[index]:
        yield "This is one of the planned updates that follow that step."
    if run.setting.features is not None:
        yield f"Here w is weight {entry[1]}, and x is its feature."
    elif entry != own:
        yield f"The result below is for another entry of your table: {entry_name(run, *entry)}."
    elif (
        since is not None
        and ((steps.state == own[0]) & (steps.action == own[1]))[since:index].any()
    ):
        yield "This episode updates that entry more than once, so an earlier update may be wrong."
    if (
        right.learner.on_policy
        and steps.next_action[index] == UNTAKEN
        and not steps.terminated[index]
    ):
        yield "The next action a' is never taken, so the grader cannot see it. Here it is the best."


def _working(run: Run, right: _Tracer, update: _Update, entry: tuple[int, int]) -> tuple[str, str]:
    """The formula, and the same with numbers. Both are empty unless the numbers give the result."""
    step, reward, next_value, gamma, old = update
    formula = right.learner.formula
    future = (gamma, next_value) if "gamma" in formula else ()
    change = change_in_numbers(old, step.alpha, reward, *future)
    result = td_update(old, reward, next_value, step.alpha, gamma)
    working = f"{_number(old)} + {change}"
    if run.setting.features is not None:
        x, w = run.setting.features[step.state, step.action, entry[1]], right.before[entry]
        result, working = (
            w + (result - old) * x,
            f"{_number(w)} + {change} * {_term(x)}",
        )
    elif "e(s, a)" in formula:
        working += " * 1"
    return (
        (formula, working)
        if formula and math.isclose(result, right.table[entry], rel_tol=1e-6, abs_tol=1e-12)
        else ("", "")
    )


def change_in_numbers(old: float, alpha: float, reward: float, *future: float) -> str:
    """Alpha times the TD error. `future` is gamma and the next value, if the target has them."""
    target = " + ".join(filter(None, (_number(reward), " * ".join(map(_term, future)))))
    return f"{_number(alpha)} * ({target} - {_term(old)})"


def _differ(run: Run, table: Floats, expected: Floats) -> Bools:
    return wrong_entries(table, expected, expected, run.compared)


def grid_of(world: World) -> Grid | None:
    return Grid(layout=world.layout, cells=world.cells) if world.layout and world.cells else None


def _changed(before: Floats, after: Floats) -> tuple[tuple[int, int, float], ...]:
    rows, columns = np.nonzero(before != after)
    values = (float(f"{value:.5g}") for value in after[rows, columns].tolist())
    return tuple(zip(rows.tolist(), columns.tolist(), values, strict=True))


def _frame(run: Run, index: int, right: Any, theirs: Any) -> TrainingStep:
    steps = run.steps
    return TrainingStep(
        episode=int(steps.episode[index]) + 1,
        step=int(steps.number[index]) + 1,
        planned=bool(steps.planned[index]),
        state=int(steps.state[index]),
        action=int(steps.move[index]),
        reward=float(steps.reward[index]),
        next_state=int(steps.next_state[index]),
        right=right,
        theirs=theirs,
    )


def _number(value: float) -> str:
    return f"{value + 0.0:.6g}"


def _term(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)

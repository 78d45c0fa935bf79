"""The first steps of a student's training, with their values beside the right ones."""

from typing import Any

import numpy as np

from grader.core.records import Training, TrainingStep
from grader.replay.changes import Changes
from grader.replay.playback import Tape
from grader.replay.runs import Run
from grader.replay.tracer import Tracer
from grader.replay.worked_steps import grid_of
from reference.model import Bools, Floats

_SHOWN_STEPS, _MOST_SHOWN_STEPS = 100, 300
_STEPS_AFTER = 20
_MOST_STATES = 400


def first_steps(
    run: Run,
    right: Changes,
    theirs: Changes | None = None,
    tape: Tape = (),
    first_wrong: int | None = None,
) -> Training | None:
    """The first steps, as far as the student's values are known exactly."""
    grid, steps = grid_of(run.setting.world), run.steps
    is_small_table = run.setting.features is None and len(run.table) <= _MOST_STATES
    count = min(len(steps), max(_SHOWN_STEPS, (first_wrong or 0) + _STEPS_AFTER), _MOST_SHOWN_STEPS)
    if grid is None or not (run.setting.public and is_small_table) or (first_wrong or 0) >= count:
        return None
    textbook = Tracer(run, right, tape)
    student = textbook if theirs is None else Tracer(run, theirs, tape)
    shown = []
    for index in range(count):
        for tracer in {textbook, student}:
            tracer.play(index)
        has_guessed = student.player.chooser.widths and not tape
        if has_guessed or not np.isfinite(student.table[run.compared]).all():
            break
        shown.append(_frame(run, index, _changed(textbook), _changed(student)))
    if not shown or (first_wrong or 0) >= len(shown):
        return None
    return Training(
        run=run.setting.description,
        grid=grid,
        action_names=run.setting.world.action_names,
        columns=run.table.shape[1],
        initial_value=float(run.start.max()),
        steps=tuple(shown),
        first_wrong=first_wrong,
    )


def with_last_step(seen: Training | None, wrong: Bools, table: Floats) -> Training | None:
    """The student's values are known only up to the wrong step."""
    if seen is None or seen.first_wrong is None or not np.isfinite(table[wrong]).all():
        return None
    last = seen.steps[seen.first_wrong]
    theirs = tuple(
        (s, a, float(table[s, a]) if wrong[s, a] else value) for s, a, value in last.right
    )
    steps = (*seen.steps[: seen.first_wrong], last.but(theirs=theirs))
    return seen.but(steps=steps)


def _changed(tracer: Tracer) -> tuple[tuple[int, int, float], ...]:
    rows, columns = np.nonzero(tracer.before != tracer.table)
    values = (float(f"{value:.5g}") for value in tracer.table[rows, columns].tolist())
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

"""Finds the first update that went wrong, or else the entry that is furthest off."""

import copy
from dataclasses import dataclass

import numpy as np

from grader.core.records import Training, WorkedStep
from grader.findings.naming import RUN, Evidence
from grader.replay.changes import Changes
from grader.replay.playback import Fit, Tape, replay, wrong_entries
from grader.replay.runs import Run
from grader.replay.slider import first_steps, with_last_step
from grader.replay.tracer import Tracer
from grader.replay.worked_steps import entry_name, number, worked
from reference.model import Bools, Floats


@dataclass(frozen=True)
class Shown:
    """What a finding about a wrong table comes with."""

    step: WorkedStep | None = None
    training: Training | None = None
    evidence: Evidence = ()


def of_mistake(run: Run, right: Changes, theirs: Changes, mended: Changes, tape: Tape) -> Shown:
    """The first step at which `theirs`, which gives the run's table, parts from `mended`."""
    student, other, textbook = (Tracer(run, changes, tape) for changes in (theirs, mended, right))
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
            step = worked(run, textbook, index, wrong, table)
            return Shown(step, first_steps(run, right, theirs, tape, index))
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
        return ((RUN, run.setting.description),)
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = np.nan_to_num(np.abs(run.table - np.clip(run.table, *bounds)), nan=np.inf)
    entry = divmod(int(np.where(run.compared, gaps, -1).argmax()), gaps.shape[1])
    expected = " to ".join(dict.fromkeys(number(side[entry]) for side in bounds))
    rows = (
        ("Entry", entry_name(run, *entry)),
        ("Expected", expected),
        ("Yours", number(run.table[entry])),
    )
    return ((RUN, run.setting.description), *rows)


def _of_last_steps(run: Run, right: Changes, first: int, tape: Tape) -> Shown:
    """Of the wrong entries, the one whose last update comes first."""
    textbook = Tracer(run, right, tape)
    final = [textbook.play(index) for index in range(len(run.steps))][-1:]
    if not final:
        return Shown(evidence=furthest_entry(run, right))
    wrong, textbook = _differ(run, run.table, final[0]), Tracer(run, right, tape)
    for index in range(len(run.steps)):
        table = textbook.play(index)
        settled = wrong & (table != textbook.before) & (table == final[0])
        if index >= first and settled.any():
            step = worked(run, textbook, index, settled, run.table, first)
            return Shown(
                step, with_last_step(first_steps(run, right, None, tape, index), settled, run.table)
            )
    return Shown(evidence=furthest_entry(run, right))


def _differ(run: Run, table: Floats, expected: Floats) -> Bools:
    return wrong_entries(table, expected, expected, run.compared)

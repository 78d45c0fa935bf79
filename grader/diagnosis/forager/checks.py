"""The four checks of a rabbit. None rests on whether a mistake has a name."""

from typing import Any

import numpy as np

from grader.core.records import Finding, Record
from grader.diagnosis.forager import choices, compression, values
from grader.diagnosis.forager.runs import MeadowRun, compressed_states
from grader.findings.naming import Mistake
from grader.replay.runs import RunFailed
from grader.replay.training import wrong_length
from grader.sandbox.source import Source
from grader.sandbox.trial import Trial
from reference.forager import Meadow
from reference.model import Floats

_IN_THE_SOUR_MEADOW = "In the sour meadow, where grass costs energy"

_SAME_VALUES = Mistake(
    "energy-changes-ignored",
    "You return the same values in a sour meadow, where the grass costs energy.",
    "Compute the values from the energy changes that `env.step` returns, and assume nothing "
    "about which states are good.",
)


def examine(trial: Trial, meadow: Meadow, given: dict[str, Any]) -> tuple[Record, MeadowRun | None]:
    """The record with its findings and measures, and what the rabbit did unless the run failed."""
    try:
        whole = MeadowRun.of(trial, meadow, given)
    except RunFailed as failed:
        return failed.record.but(findings=_behind_a_failure(trial, meadow, failed.record)), None
    record, answer = whole.run.runner.records[0], whole.answer
    miscompressed = _compression_faults(trial, meadow, np.array(answer.states))
    if miscompressed and not compression.tells_moves_apart(meadow, np.array(answer.slots)):
        return record.but(findings=(*miscompressed, compression.NOTHING_TO_CHOOSE.found())), whole
    with np.errstate(all="ignore"):  # The values may be of any size.
        update = _update_faults(whole.training)
        choice, measures = _moves(whole, update_is_right=not update)
    measures |= {"compression": float(not miscompressed), "update": float(not update)}
    faults = {"compression": miscompressed, "update": update, "choice": [choice] if choice else []}
    findings = (one.but(check=check) for check, found in faults.items() for one in found)
    return record.but(findings=tuple(findings), measures=measures), whole


def _behind_a_failure(trial: Trial, meadow: Meadow, record: Record) -> tuple[Finding, ...]:
    """A wrong compression often gives states that the learner's list has no place for."""
    if not (record.loaded and record.failure and record.failure.status in ("error", "invalid")):
        return ()
    states = compressed_states(trial, meadow)
    return () if states is None else tuple(_compression_faults(trial, meadow, states))


def _compression_faults(trial: Trial, meadow: Meadow, states: Floats) -> list[Finding]:
    if not (fault := compression.fault(meadow, states)):
        return []
    defined = Source(trial.files).definition(None, "compress")
    return [fault.but(lines=(trial.files.locate(*defined),)) if defined else fault]


def _update_faults(training: MeadowRun) -> list[Finding]:
    """The learner is held to its own compression, so that one cause gives one failure."""
    if fault := wrong_length(training.run):
        return [fault]
    return [] if training.has_right_values else values.diagnose(training)


def _moves(whole: MeadowRun, update_is_right: bool) -> tuple[Finding | None, dict[str, float]]:
    """Where grass is good, walking straight to it can pass for learning. So it also turns sour."""
    if not _has_preferences(whole):
        return None, {}
    sour = whole.with_negated_rewards()
    fault = _worse_move(whole, update_is_right)
    if sour is None or not _has_preferences(sour):  # The moves in the one meadow must then do.
        fault = fault or choices.tie_fault(whole)
        return fault, {"choice": float(update_is_right and not fault)}
    if np.allclose(sour.position_values, whole.position_values):
        return fault or _SAME_VALUES.found(), {}
    if not fault and (fault := _worse_move(sour, update_is_right)):
        fault = fault.but(subject=_IN_THE_SOUR_MEADOW)
    fault = fault or choices.tie_fault(whole)
    learnt = _learnt(whole.training, sour.training)
    return fault, {"choice": float(not fault), "learnt": learnt}


def _learnt(run: MeadowRun, sour: MeadowRun) -> float:
    """How well it goes by its values in both meadows; 0 unless it comes to shun the sour grass."""
    if _late_bites(sour) >= _late_bites(run) / 2:
        return 0.0
    return min(choices.use_of_values(run), choices.use_of_values(sour))


def _late_bites(run: MeadowRun) -> float:
    """As a share of the later half of the moves."""
    return float((run.experience.rewards[len(run.experience) // 2 :] == run.meadow.bite).mean())


def _has_preferences(run: MeadowRun) -> bool:
    """Whether there are moves to check, and values that make some of them better than others."""
    worths = run.position_values
    usable = len(run.experience) > 0 and bool(np.isfinite(worths).all())
    return usable and compression.tells_moves_apart(run.meadow, worths)


def _worse_move(whole: MeadowRun, update_is_right: bool) -> Finding | None:
    """Moves that follow the right values are right, even if other values are returned."""
    fault = choices.fault_by_right_values(whole.training)
    if fault is None or (update_is_right and whole.training.has_right_values):
        return fault
    return choices.fault_by_shorter_runs(whole)

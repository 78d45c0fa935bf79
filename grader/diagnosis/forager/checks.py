"""The four checks of a rabbit. None rests on whether a mistake has a name."""

import functools
from itertools import chain

import numpy as np

from grader.core.records import Finding, Record
from grader.diagnosis.forager import choices, compression, values
from grader.diagnosis.forager.replay import MeadowRun
from grader.diagnosis.forager.runs import Runner
from grader.findings.naming import Mistake
from grader.sandbox.source import Source
from reference.model import Floats

_IN_THE_SOUR_MEADOW = "In the sour meadow, where grass costs energy"

_SAME_VALUES = Mistake(
    "energy-changes-ignored",
    "You return the same values in a sour meadow, where the grass costs energy.",
    "Compute the values from the energy changes that `env.step` returns, and assume nothing "
    "about which states are good.",
)


def examine(runner: Runner) -> tuple[Record, MeadowRun | None]:
    """The record with its findings and measures, and what the rabbit did unless the run failed."""
    run, whole = runner.run()
    if run.answer is None or whole is None:
        return run.measured(findings=_behind_a_failure(runner, run.record)), None
    miscompressed = _compression_fault(runner, np.array(run.answer.states))
    if miscompressed and not compression.tells_moves_apart(runner.meadow, whole.labels):
        return run.measured(findings=(miscompressed, compression.NOTHING_TO_CHOOSE.found())), whole
    with np.errstate(all="ignore"):  # The values may be of any size.
        update = _update_fault(runner, runner.training(whole))
        choice, measures = _moves(runner, whole, update_is_right=not update)
    measures |= {"compression": float(not miscompressed), "update": float(not update)}
    faults = {"compression": miscompressed, "update": update, "choice": choice}
    findings = (one.model_copy(update={"check": check}) for check, one in faults.items() if one)
    return run.measured(findings=tuple(findings), measures=measures), whole


def _behind_a_failure(runner: Runner, record: Record) -> tuple[Finding, ...]:
    """A wrong compression often gives states that the learner's list has no place for."""
    if not (record.loaded and record.failure and record.failure.status in ("error", "invalid")):
        return ()
    states = runner.compress_only()
    fault = None if states is None else _compression_fault(runner, states)
    return (fault,) if fault else ()


def _compression_fault(runner: Runner, states: Floats) -> Finding | None:
    fault, files = compression.fault(runner.meadow, states), runner.trial.files
    if fault and (defined := Source(files).definition(None, "compress")):
        return fault.model_copy(update={"lines": (files.locate(*defined),)})
    return fault


def _update_fault(runner: Runner, run: MeadowRun) -> Finding | None:
    """The learner is held to its own compression, so that one cause gives one failure."""
    if fault := runner.life_fault(run):
        return fault
    if run.fits(runner.right):
        return None
    return values.diagnose(run, runner.right, chain(runner.first_lives(), [run]))


def _moves(
    runner: Runner, whole: MeadowRun, update_is_right: bool
) -> tuple[Finding | None, dict[str, float]]:
    """Where grass is good, walking straight to it can pass for learning. So it also turns sour."""
    if not _has_preferences(whole):
        return None, {}
    sour_runner = runner.with_negated_rewards()
    _, sour = sour_runner.run()
    fault = _worse_move(runner, whole, update_is_right)
    if sour is None or not _has_preferences(sour):  # The moves in the one meadow must then do.
        fault = fault or choices.tie_fault(whole)
        return fault, {"choice": float(update_is_right and not fault)}
    if np.allclose(sour.position_values, whole.position_values):
        return fault or _SAME_VALUES.found(), {}
    if not fault and (fault := _worse_move(sour_runner, sour, update_is_right)):
        fault = fault.model_copy(update={"subject": _IN_THE_SOUR_MEADOW})
    fault = fault or choices.tie_fault(whole)
    learnt = _learnt(runner.training(whole), sour_runner.training(sour))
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


def _worse_move(runner: Runner, whole: MeadowRun, update_is_right: bool) -> Finding | None:
    """Moves that follow the right values are right, even if other values are returned."""
    training = runner.training(whole)
    fault = choices.fault_by_rule(training, runner.right)
    if fault is None or (update_is_right and training.fits(runner.right)):
        return fault
    return choices.fault_by_shorter_runs(whole, functools.partial(runner.values_after, whole))

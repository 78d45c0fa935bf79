"""The hurdle of an interface that has no probes: its own checks, on a shorter run of the case."""

from collections.abc import Mapping
from dataclasses import replace

from grader.cases.case import Case
from grader.core.seeds import derive
from grader.interfaces.base import Interface
from grader.sandbox.hurdles import CLEARED, NO_ANSWER, Aspect, Hurdle, Score
from grader.sandbox.trial import Trial


def hurdle(
    interface: Interface, case: Case, checks: Mapping[str, Aspect], lines: int, **most: int
) -> Hurdle:
    """`checks` names measures, in the order in which to mend them. `most` caps parameters."""
    capped = {name: min(limit, getattr(case.parameters, name)) for name, limit in most.items()}
    small = replace(case, parameters=case.parameters.model_copy(update=capped))

    def attempt(trial: Trial) -> Score:
        record = interface.measure(small, replace(trial, seed=derive(trial.seed, trial.fresh)))
        failed = (
            Score(aspect, number / len(checks))
            for number, (check, aspect) in enumerate(checks.items())
            if not record.measures.get(check)
        )
        return NO_ANSWER if record.failure else next(failed, CLEARED)

    return Hurdle(attempt, lines, is_measured=False, is_coarse=True)

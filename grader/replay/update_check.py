"""The update check: do a learner's tables follow from its own steps, and if not, why not?"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.core.records import Finding, Training
from grader.findings import common, naming
from grader.findings.naming import Mistake
from grader.replay import catalogue, first_wrong, matching
from grader.replay.changes import Changes
from grader.replay.first_wrong import Shown
from grader.replay.matching import Match
from grader.replay.playback import Fit, Player, replay, wrong_entries
from grader.replay.probes import Plan
from grader.replay.runs import Run, RunFailed
from grader.replay.training import trained

_SHORT_RUNS = 2
_CONSTANTS = {common.WRONG_ALPHA.code: "alpha", common.WRONG_GAMMA.code: "gamma"}

Explanation = tuple[list[Finding], Training | None]


@dataclass(frozen=True)
class UpdateCheck:
    plan: Plan
    runs: Sequence[Run]
    """The short probes first."""

    @cached_property
    def form(self) -> Changes:
        """The right way of doing it that fits the most runs, counted from the first."""
        best, most = self._forms[0], -1
        for form in self._forms:
            if (fitting := self._fitting(form)) > most:
                best, most = form, fitting
            if fitting == len(self.runs):
                break
        return best

    @cached_property
    def wrong(self) -> Run | None:
        """The first run whose table is not right."""
        return next(iter(self.runs[self._fitting(self.form) :]), None)

    def explanation(self) -> Explanation:
        """No findings if the tables are right. Only a wrong one costs further runs."""
        if self.wrong is None:
            return self._named(found[0]) if (found := self.impostors()) else ([], None)
        if not self.wrong.runner.trial.explains:
            return [naming.UNNAMED.found()], None
        needed = self.runs[: max(_SHORT_RUNS, self.runs.index(self.wrong) + 1)]
        wrong = [run for run in needed if not self._fits(run, self.form)]
        found = matching.matches(self._forms, needed, wrong, self._further(needed))
        if not found:
            return self._unmatched(self.wrong)
        if matching.is_decided(found):
            return self._named(found[0])
        possible = (mistake.found() for match in found for mistake, _ in match.mistakes)
        return _with(naming.name(possible), self._shown(found[0], self.form))

    @property
    def _forms(self) -> list[Changes]:
        return self.runs[0].exercise.forms

    def _fits(self, run: Run, form: Changes) -> bool:
        return not run.can_be_replayed or bool(replay(run, form, bool(self.plan.choices)).fit)

    def _fitting(self, form: Changes) -> int:
        misfits = (n for n, run in enumerate(self.runs) if not self._fits(run, form))
        return next(misfits, len(self.runs))

    def impostors(self) -> list[Match]:
        exercise, run = self.runs[0].exercise, self.runs[0]
        if not (exercise.free_epsilon or exercise.algorithm.tosses_coins):
            return []
        return (
            matching.proved([self.form], exercise.algorithm.impostors, run)
            if run.table.any()
            else []
        )

    def _further(self, needed: Sequence[Run]) -> Iterator[Run]:
        yield from (run for run in self.runs if run not in needed and run.can_be_replayed)
        run, settings = needed[0], list(self.plan.choices)
        if "alpha" in run.exercise.passed and not any(one.table.any() for one in self.runs):
            # Zeros tell nothing. A NaN for alpha marks the entry if an update is made at all.
            settings = [run.setting.asking(1).but(max_steps=1, alpha=math.nan)]
        with contextlib.suppress(RunFailed):
            yield from (trained(run.runner, one) for one in settings)

    def _named(self, match: Match) -> Explanation:
        findings, training = [], None
        for mistake, _ in match.mistakes:
            shown = self._shown(match, match.without(mistake))
            findings += _with(mistake.found(**_constants(match, mistake)), shown)[0]
            training = training or shown.training
        return findings, training

    def _shown(self, match: Match, mended: Changes) -> Shown:
        """From the run that proves the match, or else from another on which this mistake shows."""
        others = (run for run in self.runs[:_SHORT_RUNS] if run is not match.run)
        shown = first_wrong.of_mistake(
            match.run, match.form, match.changes, mended, match.replay.tape
        )
        for run in () if shown.step else others:
            if (fitting := replay(run, match.changes)).fit is Fit.YES:
                return first_wrong.of_mistake(run, match.form, match.changes, mended, fitting.tape)
        return shown

    def _unmatched(self, wrong: Run) -> Explanation:
        """Some mistakes leave nothing to replay, but show in the tables of shorter runs."""
        furthest = Shown(evidence=first_wrong.furthest_entry(wrong, self.form))
        if not np.isfinite(wrong.table[wrong.compared]).all():
            return _with(common.VALUES_NOT_FINITE.found(), furthest)
        untrained = wrong.prefix(0)
        if (
            untrained
            # Asked for no episode, it may still have run one.
            and (untrained.whole.states == untrained.setting.parking).all()
            and wrong_entries(untrained.table, wrong.start, wrong.start, wrong.compared).any()
        ):
            evidence = first_wrong.furthest_entry(untrained, self.form)
            return [common.NONZERO_START.found(evidence=evidence)], None
        rows = np.unique(wrong.table, axis=0)
        if len(rows) == 1 < len(wrong.table) and np.ptp(rows) > 0:
            return _with(catalogue.ONE_ROW_FOR_ALL.found(), furthest)
        if finding := self.plan.unexplained(wrong):
            return _with(finding, furthest)
        if matching.is_decided(found := self._last_resort(wrong)):
            return self._named(found[0])
        return _with(
            naming.UNNAMED.found(),
            first_wrong.of_first_wrong_table(self._close_up(wrong), self.form),
        )

    def _last_resort(self, wrong: Run) -> list[Match]:
        """These suspects fit many tables, so the probe must also rule out the plainer ones."""
        algorithm = wrong.exercise.algorithm
        if algorithm.last_resort and self.plan.corridor:
            with contextlib.suppress(RunFailed):
                small = trained(wrong.runner, self.plan.corridor)
                if not Player(small, self.form).replay(prove=True).fit:
                    found = matching.proved([self.form], algorithm.last_resort, small)
                    return [] if found and matching.has_plain_cause(self.form, small) else found
        return []

    def _close_up(self, wrong: Run) -> Run:
        with contextlib.suppress(RunFailed):
            run = trained(wrong.runner, self.plan.close_up) if self.plan.close_up else wrong
            return wrong if self._fits(run, self.form) else run
        return wrong


def _with(finding: Finding, shown: Shown) -> Explanation:
    changes = {"step": shown.step, "evidence": finding.evidence or shown.evidence}
    return [finding.but(**changes)], shown.training


def _constants(match: Match, mistake: Mistake) -> dict[str, Any]:
    if (name := _CONSTANTS.get(mistake.code)) is None:
        return {}
    used, given = (
        getattr(one, name) for one in (Player(match.run, match.changes).steps, match.run.steps)
    )
    first = int(np.argmax(used != given))
    return (
        {}
        if math.isnan(given[first])
        else {"used": float(used[first]), "given": float(given[first])}
    )

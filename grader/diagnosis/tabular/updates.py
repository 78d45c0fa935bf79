"""The update check: do a learner's tables follow from its own steps, and if not, why not?"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.tabular import worked_steps
from grader.diagnosis.tabular.catalogue import (
    ACTION_CHOSEN_TWICE,
    Algorithm,
)
from grader.diagnosis.tabular.matching import Match, is_decided, matches
from grader.diagnosis.tabular.observation import Observation
from grader.diagnosis.tabular.prefixes import Prefixes
from grader.diagnosis.tabular.probes import Examiner, Failed
from grader.diagnosis.tabular.replay import Rule, taken
from grader.findings import common, naming
from grader.findings.naming import Evidence, Mistake

_SHORT_RUNS = 2


@dataclass(frozen=True)
class Verdict:
    findings: tuple[Finding, ...]
    """None at all if the check is passed."""
    rule: Rule | None
    """The rule that the learner follows, right or wrong, if it is known."""


@dataclass(frozen=True)
class UpdateCheck:
    algorithm: Algorithm
    examiner: Examiner
    runs: Sequence[Observation]
    """The two short probes first."""
    public: bool
    """Steps are worked only where a student will see them."""

    def verdict(self) -> Verdict:
        rule = self.algorithm.rule
        faults = tuple(self._episode_faults())[:1]
        wrong = next((run for run in self.runs if not run.fits(rule)), None)
        if wrong is None:
            return Verdict(faults, rule)
        needed = list(dict.fromkeys([*self.runs[:_SHORT_RUNS], wrong]))
        found = matches(self.algorithm, needed, self._further(needed))
        if is_decided(found):
            return Verdict((*faults, *self._named(found[0], needed)), found[0].rule)
        if found:
            possible = (one.found() for match in found for one in match.mistakes)
            evidence = self._step(found[0].rule, rule, needed)
            return Verdict((*faults, naming.name(possible, evidence)), None)
        # Steps that were not asked for may be the whole reason why nothing matches.
        return Verdict(faults or (self._unmatched(wrong),), None)

    def _episode_faults(self) -> Iterator[Finding]:
        for run in self.runs:
            if fault := run.episode_fault():
                evidence = (("Run", worked_steps.described(run.setting)),)
                yield fault.model_copy(update={"evidence": evidence})

    def _further(self, needed: Sequence[Observation]) -> list[Observation]:
        further = [run for run in self.runs if run not in needed]
        if not any(run.table.any() for run in self.runs):
            # Zeros tell nothing. A NaN for alpha marks the entry if an update is made at all.
            setting = needed[0].setting
            given = setting.given._replace(episodes=1, max_steps=1, alpha=math.nan)
            with contextlib.suppress(Failed):
                further.append(self.examiner.observe(replace(setting, given=given)))
        return further

    def _named(self, match: Match, runs: Sequence[Observation]) -> Iterator[Finding]:
        for mistake in match.mistakes:
            evidence = self._step(match.rule, self._mended(match, mistake), runs)
            yield mistake.found(_constants(match, mistake), evidence)

    def _mended(self, match: Match, mistake: Mistake) -> Rule:
        """The learner's rule without this one mistake."""
        right = self.algorithm.rule
        if len(match.mistakes) == 1:
            return right
        ways = (way for known, way in self.algorithm.mistakes if known == mistake)
        return replace(match.rule, **{name: getattr(right, name) for way in ways for name in way})

    def _step(self, theirs: Rule, other: Rule, runs: Sequence[Observation]) -> Evidence:
        if not self.public:
            return ()
        worked = (worked_steps.of_rule(self.algorithm, run, theirs, other) for run in runs)
        wrong = (run for run in runs if not run.fits(self.algorithm.rule))
        return next(filter(None, worked), ()) or worked_steps.of_table(self.algorithm, next(wrong))

    def _unmatched(self, wrong: Observation) -> Finding:
        """Some mistakes leave nothing to replay, but show in the tables of shorter runs."""
        if not np.isfinite(wrong.table).all():
            return common.VALUES_NOT_FINITE.found(
                evidence=worked_steps.of_table(self.algorithm, wrong)
            )
        rule, truncated = self.algorithm.rule, self.runs[1]
        if rule.future is not taken and not truncated.fits(rule):
            wrong = truncated  # Its episodes are the shortest, so they pin a step down best.
        prefixes = Prefixes(self.examiner, wrong)
        if (unstarted := prefixes.after(0)) and unstarted.table.any():
            return common.NONZERO_START.found(
                evidence=worked_steps.of_table(self.algorithm, unstarted)
            )
        evidence = prefixes.first_wrong_step(self.algorithm) if self.public else ()
        if rule.future is taken and Prefixes(self.examiner, truncated).uses_other_actions(rule):
            return ACTION_CHOSEN_TWICE.found(evidence=evidence)
        return naming.name((), evidence)


def _constants(match: Match, mistake: Mistake) -> str:
    name = mistake.code.removeprefix("wrong-")
    return f"It used {name} = {match.fitted[name]:g}." if name in match.fitted else ""

"""Examines a learner on one case: makes its runs, and checks its updates and its exploration."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.core.records import Failure, Finding, Frozen, Record, Training
from grader.findings import common, naming
from grader.replay import exploration, given_policy, slider, two_tables
from grader.replay.changes import Changes
from grader.replay.choices import Choices
from grader.replay.exercise import Setting
from grader.replay.playback import replay
from grader.replay.probes import Plan
from grader.replay.runs import Run, RunFailed, Runner
from grader.replay.training import trained, wrong_length
from grader.replay.update_check import UpdateCheck

UPDATE, EXPLORATION = "update", "exploration"
_SUSPECT = 4
"""If an action was due so many times and never taken, the other probes are run too."""
_KEPT_AS = "probes"
_IN_A_PROBE = " This was in an extra run that checks your code on {}."

_LOSES_TRACK = {common.STATE_NOT_ADVANCED.code, common.RESET_STATE_IGNORED.code}
"""Code that has lost track of the state also chooses its actions wrongly."""


class Verdict(Frozen):
    """What some runs showed. That of the probes serves every case of a part."""

    key: str = ""
    family: str = ""
    """The same for probes that only pass for worlds of other sizes. A fault may depend on the
    size, but code that was right needs no more of them: each case's own run is replayed too."""
    failure: Failure | None = None
    form: int = 0
    update: tuple[Finding, ...] = ()
    exploration: tuple[Finding, ...] = ()
    choices: int = 0
    """How many actions could be judged."""
    explored: bool = False
    prefers_its_best: bool | None = None
    training: Training | None = None
    may_vary: bool = False


@dataclass(frozen=True)
class Examined:
    record: Record
    """With its findings, and the measures `update` and `exploration`."""
    run: Run | None = None
    """That on the case's own world. None if the record has a failure."""
    form: Changes = ()


@dataclass(frozen=True)
class Examination:
    runner: Runner
    own: Setting
    plan: Plan

    def outcome(self) -> Examined:
        try:
            run = trained(self.runner, self.own)
        except RunFailed as failed:  # A mistake in the update may be the cause of a crash.
            probed = (
                self._probed if failed.failure.status == "error" and failed.record.loaded else None
            )
            return Examined(self._record(failed.record, probed))
        record = self.runner.records[0]
        verdict = self._probed if self._probed.failure else self._with_own(run)
        if verdict.failure:
            record = record.but(failure=verdict.failure)
            return Examined(self._record(record, verdict))
        form = run.exercise.forms[verdict.form]
        earlier = self.runner.trial.earlier
        if not verdict.update and self.own.public and not (earlier and earlier.training):
            # A page steps through one right run for each part.
            verdict = verdict.but(training=slider.first_steps(run, form))
        return Examined(self._record(record, verdict), run, form)

    @cached_property
    def _probed(self) -> Verdict:
        key, family = self._key(lambda setting: setting.space), self._key(_apart_from_size)
        earlier = self.runner.trial.earlier
        if earlier and _KEPT_AS in earlier.data:
            kept = Verdict.model_validate_json(earlier.data[_KEPT_AS])
            is_clean = not (kept.failure or kept.update or kept.exploration)
            if kept.key == key or (is_clean and kept.family == family):
                return kept
        first = len(self.runner.records)
        verdict = self._judged(None)
        may_vary = any(record.may_vary for record in self.runner.records[first:])
        return verdict.but(key=key, family=family, may_vary=may_vary)

    def _key(self, looks: Callable[[Setting], object]) -> str:
        settings, seed = (*self.plan.updates, *self.plan.choices), self.runner.trial.seed
        inputs = [(s.label, s.given, looks(s), (s.seed or seed).hex()) for s in settings]
        return hashlib.sha256(json.dumps(inputs, default=repr).encode()).hexdigest()

    def _with_own(self, run: Run) -> Verdict:
        """Usually the case's own run only confirms what the probes showed."""
        probed = self._probed
        form = run.exercise.forms[probed.form]
        if probed.update:
            return self._with_free_epsilon(probed, run, None)
        with_rows = bool(self.plan.choices)
        if self.fault([run]) or (run.can_be_replayed and not replay(run, form, with_rows).fit):
            return self._with_free_epsilon(self._judged(run), run, None)
        choices = exploration.along_replay(run, form) if with_rows else None
        if run.exercise.free_epsilon:
            return self._with_free_epsilon(probed, run, choices)
        if choices and not probed.exploration and not choices.is_right():
            return self._judged(run)
        return probed.but(choices=probed.choices + len(choices or ()))

    def _with_free_epsilon(self, verdict: Verdict, run: Run, choices: Choices | None) -> Verdict:
        if not run.exercise.free_epsilon or not verdict.choices:
            return verdict
        choices = choices or exploration.by_final_table(run)
        explored = verdict.explored or bool(choices.strayed.any())
        prefers = verdict.prefers_its_best, exploration.prefers_its_best(choices)
        fault = exploration.fault_of_own_epsilon(explored, prefers)
        return verdict.but(exploration=(fault,) if fault else ())

    def _judged(self, own: Run | None) -> Verdict:
        found: list[Finding] = []
        try:
            runs = [*self.probes(self.plan.updates), *filter(None, [own])]
            if not runs:
                return Verdict()
            check, fault = UpdateCheck(self.plan, runs), self.fault(runs)
            found, training = check.explanation()
            verdict = self.choices([] if check.wrong else runs, check.form)
        except RunFailed as failed:
            return Verdict(failure=failed.failure, update=tuple(found))
        is_untrained = not any(len(run.steps) for run in runs)
        if fault and found and (found[0].code == naming.UNKNOWN or is_untrained or not check.wrong):
            found = []  # Too many steps, or too few, may be the whole reason.
        if any(one.code in _LOSES_TRACK for one in found):  # One cause, one finding.
            fault = None if fault and fault.code.startswith("policy-") else fault
            verdict = Verdict() if verdict.exploration else verdict
        update = (*filter(None, [fault]), *found)
        form = runs[0].exercise.forms.index(check.form)
        return verdict.but(form=form, update=update, training=training)

    def choices(self, replayed: Sequence[Run], form: Changes, name: bool = True) -> Verdict:
        """By the replay if the tables are right, and otherwise by the learner's own final table."""
        if not self.plan.choices:
            return Verdict()
        judged = {run: one for run in replayed if (one := exploration.along_replay(run, form))}
        is_free, is_exact = self.runner.exercise.free_epsilon, bool(judged)
        for number, setting in enumerate(s for s in self.plan.choices if replayed or s.steady):
            is_right = is_free or all(one.is_right() for one in judged.values())
            if is_exact and not is_right and not name:
                return Verdict(exploration=(common.WRONG_EPSILON.found(),))
            # The other probes name a mistake, or give a very small epsilon the time to show.
            has_strayed = any(one.strayed.any() for one in judged.values())
            is_complete = (
                is_free or exploration.most_missed(self._on_probes(judged).values()) < _SUSPECT
            )
            if number and is_exact and is_right and has_strayed and is_complete:
                break
            for run in (one for one in self.probes([setting]) if one not in judged):
                fits = is_exact and replay(run, form, with_rows=True).fit
                along = exploration.along_replay(run, form) if fits else None
                judged[run] = along or self._by_final_table(run)
        is_right = is_free or all(one.is_right() for one in judged.values())
        if is_right:
            fault = None if is_free else exploration.left_out(self._on_probes(judged))
            fault = fault or two_tables.fault(self.runner, self.plan)
        else:
            fault = exploration.fault(judged, self.plan.choices)
        return Verdict(
            exploration=(fault,) if fault else (),
            choices=sum(map(len, judged.values())),
            explored=any(one.strayed.any() for one in judged.values()),
            prefers_its_best=exploration.prefers_its_best(max(judged.values(), key=len))
            if is_free
            else None,
        )

    def _on_probes(self, judged: dict[Run, Choices]) -> dict[Run, Choices]:
        labels = {setting.label for setting in self.plan.choices}
        return {run: one for run, one in judged.items() if run.setting.label in labels}

    def _by_final_table(self, run: Run) -> Choices:
        """Before it counts against the learner, earlier tables must show the same best actions."""
        if run.exercise.free_epsilon:  # Its exploring may be over within the first few episodes.
            return exploration.by_final_table(run, from_the_start=True)
        choices = exploration.by_final_table(run)
        return choices if choices.is_right() else exploration.by_final_table(run, confirmed=True)

    def fault(self, runs: Sequence[Run]) -> Finding | None:
        """What is wrong with the steps that were taken, whatever the tables say."""
        for run in runs:
            if fault := self.plan.fault(run) or wrong_length(run):
                where = ((naming.RUN, run.setting.description),)
                return fault.but(evidence=fault.evidence or where)
        given = (
            run
            for run in runs
            if run.exercise.algorithm.by_state and "epsilon" in run.setting.given
        )
        return next(filter(None, map(given_policy.fault, given)), None)

    def probes(self, settings: Sequence[Setting]) -> Iterator[Run]:
        """Raises `RunFailed`, unless the plan is lenient."""
        for setting in settings:
            try:
                yield self._probe(setting)
            except RunFailed as failed:
                if not self.plan.lenient:
                    reason = failed.failure.reason + _IN_A_PROBE.format(setting.description)
                    failure = failed.failure.but(reason=reason)
                    raise RunFailed(failed.record.but(failure=failure)) from None

    def _probe(self, setting: Setting) -> Run:
        """Right code may crash on a short run, as when it reports every `episodes // 100`."""
        try:
            return trained(self.runner, setting)
        except RunFailed as failed:
            is_crash = failed.failure.status == "error" or self.plan.lenient
            if not is_crash or setting.length != self.own.length or setting.asked >= self.own.asked:
                raise
        longer = replace(setting, park_after=setting.asked + 1 if setting.can_park else None)
        return trained(self.runner, longer.asking(self.own.asked))

    def _record(self, record: Record, verdict: Verdict | None = None) -> Record:
        probed = vars(self).get("_probed")
        data = (
            {_KEPT_AS: probed.model_dump_json()} if probed and not self.runner.trial.earlier else {}
        )
        record = self.runner.summed_up(record, data=data)
        if verdict is None:
            return record
        findings = [
            finding.but(check=check)
            for check, found in ((UPDATE, verdict.update), (EXPLORATION, verdict.exploration))
            for finding in found
        ]
        explores = not verdict.exploration and verdict.choices >= exploration.FEWEST_CHOICES
        fields = {
            "findings": tuple(findings),
            "measures": {}
            if record.failure
            else {UPDATE: float(not verdict.update), EXPLORATION: float(explores)},
            "training": verdict.training if self.own.public else None,
            "may_vary": record.may_vary or verdict.may_vary,
        }
        return record.but(**fields)


def _apart_from_size(setting: Setting) -> object:
    """How a probe looks to the code, but for the number of states that it seems to have."""
    space = {key: one for key, one in setting.space.items() if key not in ("n_states", "used")}
    return space, setting.world.model.n_states

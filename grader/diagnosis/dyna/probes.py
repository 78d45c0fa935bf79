"""Runs Dyna-Q on its case, and on a small slippery maze where mistakes do not fade."""

from dataclasses import dataclass, field, replace

import numpy as np
from pydantic import NonNegativeInt

from grader.cases.case import Case, compiled
from grader.core.records import Finding, Frozen, Record
from grader.diagnosis.dyna import mistakes
from grader.diagnosis.dyna.replay import RIGHT, DynaRun
from grader.diagnosis.tabular import exploration, probes
from grader.diagnosis.tabular.observation import Observation, Setting, starts_off_zero
from grader.diagnosis.tabular.probes import Failed
from grader.findings import common
from grader.findings.naming import UNKNOWN
from grader.replay.episodes import deserves_more
from grader.sandbox.trial import Stage, Trial
from reference.maze import Slip

_PROBE_STEPS = 150
_PROBE_EPISODE = 5
_PROBE_PLANNING = 3
_CHOICE_STEPS = 2000
"""Enough to tell an epsilon from one that is about 0.1 away."""
_IN_A_PROBE = " This was in a short extra run with other arguments: `planning_steps` was {}."


class Answer(Frozen):
    q: list[list[float]]
    planned: list[NonNegativeInt]


@dataclass
class DynaExaminer:
    """Makes the runs of one case. A setting's `episodes` stands for its real steps here."""

    case: Case
    trial: Trial
    records: list[Record] = field(default_factory=list)

    def observe(self, setting: Setting, planning_steps: int) -> DynaRun:
        """Raises `Failed`."""
        model, budget = setting.world.model, setting.given.episodes
        setup = setting.given._asdict() | {"budget": budget, "planning_steps": planning_steps}
        run = self.trial.run(Stage(setup, model, budget=budget), Answer, setting.label)
        self.records.append(run.record)
        if run.answer is None or run.experience is None:
            raise Failed(run.record)
        q, planned = run.answer.q, run.answer.planned
        shaped = list(map(len, q)) == [model.n_actions] * model.n_states
        if not shaped or max(planned, default=0) >= model.allowed.size:
            raise Failed(self.trial.bad_answer(run, "It has the wrong shape."))
        seen = Observation(setting, run.experience, np.array(q))
        return DynaRun(seen, planning_steps, np.array(planned, np.intp))

    def faults(self, own: DynaRun) -> list[Finding]:
        """Those of the simplest run that has any. Raises `Failed`."""
        without, with_planning = self._settings()
        plain = self._probe(without, 0)
        found = self._located(plain)
        if found and plain.seen.table.any():
            return found
        # A table of zeros fits many mistakes, which planning may tell apart.
        probe = self._probe(with_planning, _PROBE_PLANNING)
        if found and not probe.seen.table.any():
            return found
        return self._in_planning(probe) or found or mistakes.diagnose(own) or self._in_choices()

    def _in_choices(self) -> list[Finding]:
        """Two runs without planning, whose epsilons are too far apart for one constant."""
        runs = []
        for number, setting in enumerate(probes.settings(self.case)[1:], 1):
            given = setting.given._replace(episodes=_CHOICE_STEPS, max_steps=_PROBE_EPISODE)
            runs.append(self._probe(Setting(f"probe of choices {number}", setting.world, given), 0))
        return list(exploration.judge([run.seen for run in runs], RIGHT)[1])

    def _in_planning(self, probe: DynaRun) -> list[Finding]:
        if not (found := self._located(probe)):
            return mistakes.narrowness(probe)
        firm = compiled(replace(probes.MAZE, slip=Slip()), "arrive")
        if found[0].code == UNKNOWN and self._is_right(replace(probe.seen.setting, world=firm)):
            return [mistakes.OLD_OUTCOMES.found(evidence=found[0].evidence)]
        return found

    def _settings(self) -> list[Setting]:
        labels = ("probe without planning", "probe with planning")
        sizes = {"episodes": _PROBE_STEPS, "max_steps": _PROBE_EPISODE}
        return [
            Setting(label, setting.world, setting.given._replace(**sizes))
            for label, setting in zip(labels, probes.settings(self.case), strict=False)
        ]

    def _probe(self, setting: Setting, planning_steps: int) -> DynaRun:
        """Forgives a crash that comes only of few steps, as in `step % (steps // 200)`."""
        usual = self.case.parameters.steps
        try:
            return self.observe(setting, planning_steps)
        except Failed as failed:
            if deserves_more(failed.failure, setting.given.episodes, usual):
                return self._probe(setting.with_episodes(usual), planning_steps)
            raise failed.noting(_IN_A_PROBE.format(planning_steps)) from None

    def _is_right(self, setting: Setting) -> bool:
        try:
            return not mistakes.diagnose(self.observe(setting, _PROBE_PLANNING))
        except Failed:
            return False

    def _located(self, probe: DynaRun) -> list[Finding]:
        """The probe's faults. On a public case, an unknown one is traced to its first step."""
        found = mistakes.diagnose(probe)
        if not found or found[0].code != UNKNOWN:
            return found
        if not probe.planning_steps and self._starts_off_zero(probe):
            return [common.NONZERO_START.found(evidence=found[0].evidence)]
        return found if self.case.hidden else self._traced(probe, found)

    def _starts_off_zero(self, probe: DynaRun) -> bool:
        first = self._prefix(probe, 1)
        return first is not None and starts_off_zero(first.seen.table)

    def _traced(self, probe: DynaRun, found: list[Finding]) -> list[Finding]:
        low, high, wrong = 0, len(probe.seen.experience), probe
        while high - low > 1:
            middle = (low + high) // 2
            if (shorter := self._prefix(probe, middle)) is None:
                return found
            if shorter.fits(shorter.right):
                low = middle
            else:
                high, wrong = middle, shorter
        note = ("Note", "With one step fewer, the table is right." if low else "The first step.")
        evidence = (*mistakes.furthest_entry(wrong), ("Last step", wrong.last_step()), note)
        return [found[0].model_copy(update={"evidence": evidence})]

    def _prefix(self, probe: DynaRun, steps: int) -> DynaRun | None:
        """None if the shorter run fails or goes another way."""
        try:
            shorter = self.observe(probe.seen.setting.with_episodes(steps), probe.planning_steps)
        except Failed:
            return None
        same = np.array_equal(
            shorter.seen.experience.outcomes, probe.seen.experience.outcomes[:steps]
        )
        return (
            shorter
            if same and np.array_equal(shorter.planned, probe.picks[:steps].ravel())
            else None
        )

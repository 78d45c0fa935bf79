"""Runs a learner of weights, checks them by replay, and names what went wrong.

Weights that have converged hide mistakes, so a short probe run comes before the full one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.core.records import Finding, Frozen, Record
from grader.diagnosis.linear.mistakes import Suspect
from grader.diagnosis.linear.replay import Lesson, Rule, Update, agree
from grader.findings import naming
from grader.replay.episodes import deserves_more, episode_fault, training_only
from grader.sandbox.experience import Experience
from grader.sandbox.trial import Stage, Trial
from reference.model import Floats, World

Changes = Mapping[str, Any]
"""To a driver's setup."""


class Answer(Frozen):
    weights: list[float]


@dataclass(frozen=True)
class Verdict:
    record: Record
    lesson: Lesson | None = None
    """The full run. None when the record has a failure."""
    right: bool = False

    @property
    def usable_weights(self) -> Floats | None:
        """Those of the full run, if they are finite and it took any step."""
        if self.lesson and len(self.lesson.experience) and np.isfinite(self.lesson.weights).all():
            return self.lesson.weights
        return None


@dataclass(frozen=True, eq=False)
class Exercise:
    world: World
    features: Floats
    """Of shape (states, actions, features)."""
    feature_names: Sequence[str]
    setup: Mapping[str, Any]
    rules: Sequence[Rule]
    """Each is right."""
    suspects: Callable[[Rule], Iterable[Suspect]]
    probe: Changes
    prefixes: Sequence[Changes]
    """Ever longer beginnings of the probe, in which to look for the first wrong update."""

    def examine(self, trial: Trial) -> Verdict:
        record, probe = self._run(trial, self.probe, "probe")
        usual = self.setup["episodes"]
        if deserves_more(record.failure, self.probe["episodes"], usual):
            return replace(self, probe={**self.probe, "episodes": usual}).examine(trial)
        if probe is None:
            return Verdict(record)
        record, full = self._run(trial, {}, "full")
        runs = [(probe, self.probe), (full, {})] if full else [(probe, self.probe)]
        faults = (self._episode_fault(lesson, changes) for lesson, changes in runs)
        finding = next(filter(None, faults), None) or self._diagnose(trial, [r[0] for r in runs])
        findings = (finding,) if finding else ()
        return Verdict(record.model_copy(update={"findings": findings}), full, not findings)

    def right_lesson(self, trial: Trial, changes: Changes) -> Lesson | None:
        """One more run, if it is whole and its weights are right."""
        _, lesson = self._run(trial, changes, "extra")
        if lesson and not self._episode_fault(lesson, changes) and self._is_right(lesson):
            return lesson
        return None

    def _run(self, trial: Trial, changes: Changes, label: str) -> tuple[Record, Lesson | None]:
        setup = {**self.setup, **changes, "features": self.features.tolist()}
        run = trial.run(Stage(setup, self.world.model), Answer, label)
        if run.answer is None or run.experience is None:
            return run.record, None
        if len(run.answer.weights) != len(self.feature_names):
            return trial.bad_answer(run, "It has the wrong number of weights."), None
        lesson = Lesson(run.experience, self.features, np.array(run.answer.weights))
        return run.record, self._training_only(lesson, changes)

    def _training_only(self, lesson: Lesson, changes: Changes) -> Lesson:
        def is_right(window: Experience) -> bool:
            part = replace(lesson, experience=window)
            return not self._episode_fault(part, changes) and self._is_right(part)

        episodes = {**self.setup, **changes}["episodes"]
        return replace(lesson, experience=training_only(lesson.experience, episodes, is_right))

    def _episode_fault(self, lesson: Lesson, changes: Changes) -> Finding | None:
        setup, seen = {**self.setup, **changes}, lesson.experience
        return episode_fault(seen, setup["episodes"], setup.get("max_steps"), seen.terminated)

    def _is_right(self, lesson: Lesson) -> bool:
        return any(_allows(lesson, rule) for rule in self.rules)

    def _diagnose(self, trial: Trial, lessons: list[Lesson]) -> Finding | None:
        wrong = next((lesson for lesson in lessons if not self._is_right(lesson)), None)
        if wrong is None:
            return None
        matches = [
            suspect.mistake.found(suspect.detail, self._first_difference(wrong, rule, suspect.rule))
            for rule in self.rules
            for suspect in self.suspects(rule)
            if all(_allows(lesson, suspect.rule, lesson is wrong) for lesson in lessons)
        ]
        alone = len({match.code for match in matches}) == 1
        evidence = () if alone else self._shortest_wrong_run(trial, wrong)
        return naming.name(matches, evidence)

    def _first_difference(self, lesson: Lesson, right: Rule, mistaken: Rule) -> naming.Evidence:
        for expected, theirs in zip(lesson.replay(right), lesson.replay(mistaken), strict=True):
            if not agree(theirs.weights, expected.weights):
                return self._worked(expected, theirs.weights, right.alpha)
        return ()

    def _shortest_wrong_run(self, trial: Trial, wrong: Lesson) -> naming.Evidence:
        for changes in self.prefixes:
            _, lesson = self._run(trial, {**self.probe, **changes}, "probe")
            if lesson and not self._episode_fault(lesson, changes) and not self._is_right(lesson):
                wrong = lesson
                break
        rule = self.rules[0]
        heading = ("Shortest wrong run", f"{len(wrong.experience)} step(s); the last is shown")
        return heading, *self._worked(wrong.replay(rule)[-1], wrong.weights, rule.alpha)

    def _worked(self, update: Update, theirs: Floats, alpha: float) -> naming.Evidence:
        """One update, for the weight that is furthest off."""
        now, step = update.moment, update.moment.step
        active = self.features[step.state, step.action]
        worst = int(np.abs(theirs - update.weights).argmax())
        ending = " (terminated)" if step.terminated else ""
        return (
            ("Step", f"{now.t + 1} of episode {now.episode + 1}"),
            ("State, action", f"{step.state}, {self.world.action_names[step.action]}"),
            ("Reward, next state", f"{step.reward:.6g}, {step.next_state}{ending}"),
            ("Target, estimate", f"{update.target:.6g}, {now.weights @ active:.6g}"),
            ("Alpha, gamma", f"{alpha:g}, {now.gamma:g}"),
            (f"Feature {worst} ({self.feature_names[worst]})", f"{active[worst]:.6g}"),
            ("Its weight before", f"{now.weights[worst]:.6g}"),
            ("Expected after", f"{update.weights[worst]:.6g}"),
            ("Yours", f"{theirs[worst]:.6g}"),
        )


def _allows(lesson: Lesson, rule: Rule, must_prove: bool = False) -> bool:
    """A replay that diverges neither proves a rule nor rules it out."""
    fits = lesson.fits(rule)
    return not must_prove if fits is None else fits

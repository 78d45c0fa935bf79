"""A part whose algorithm is a planner, or one of a planner's steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from grader.cases.case import Case
from grader.core.records import Record
from grader.core.settings import Scoring
from grader.diagnosis.planning import by_values, endless, probes
from grader.diagnosis.planning.figures import policy_figure, values_figure
from grader.diagnosis.planning.problem import greedy_actions
from grader.figures.kinds import Figure
from grader.interfaces.adapted import Adapted
from grader.interfaces.adapter import Homework
from grader.interfaces.planners import questions
from grader.interfaces.planners.answers import POLICY, VALUES, Answer, Reading, Readings, findings
from grader.interfaces.planners.questions import Question, Task
from grader.sandbox.hurdles import CLEARED, NO_ANSWER, Aspect, Hurdle, Score
from grader.sandbox.trial import Stage, Trial

_BOTH = "values and a policy: a number and an action for each state"
_ASKS = {
    "policy-evaluation": ((VALUES,), "a value for each state"),
    "value-iteration": ((VALUES, POLICY), _BOTH),
    "policy-iteration": ((VALUES, POLICY), _BOTH),
    "policy-improvement": ((POLICY,), "a policy: an action for each state"),
    "bellman-backup": ((VALUES,), "a value for each state, or for each state and action"),
}
_ONE_STEP = ("policy-improvement", "bellman-backup")
_ONLY_ON_THE_CASE = 0.25
"""The credit for an answer that the probes do not bear out. It may have been written in."""
_BLIND_BELOW = 0.6
_MOST_ARRAY_ENTRIES = 10_000_000
_PROBE_SECONDS, _PROBE_TIMES_CASE = 1.0, 30
"""A probe settles within twenty sweeps, so code that takes this much longer will never end."""
_LINES_AN_OUTCOME = {False: 300, True: 1200}
"""What a probe may take of the student's lines, without and with the improvement of policies."""


class Planner(Adapted):
    Parameters = questions.Parameters
    probes_keep_the_world = True
    fixtures = (*Adapted.fixtures, *questions.MODELS, *questions.POLICIES, "terminals", "values")

    def __init__(self, homework: Homework) -> None:
        self.checks, returns = _ASKS[homework.algorithm]
        super().__init__(homework, returns)
        self.weights = dict.fromkeys(self.checks, 1.0)
        self.improves = self.name == "policy-iteration"
        in_place = _chosen_sweeps(homework)
        names = frozenset(self.adapter.names)
        self.task = Task(names, self.name == "policy-evaluation", self.name in _ONE_STEP, in_place)

    def check_parameters(self, given: Mapping[str, Any]) -> None:
        super().check_parameters(given)
        if "sweeps" in given and (self.improves or self.task.is_one_step):
            raise ValueError("sweeps: it applies only to value-iteration and policy-evaluation")
        if "sweeps" not in given and len(self.task.in_place) == 1:
            raise ValueError(
                "sweeps: missing. Both kinds of sweep settle on the same values, so `in_place` can "
                "be checked only after an exact number of sweeps"
            )
        for name in sorted(given.keys() & set(self.fixtures)):
            raise ValueError(f"{name}: the grader gives this to the adapter; choose another name")
        if ("values" in self.task.names) != self.task.is_one_step:
            need = "must ask for" if self.task.is_one_step else "cannot ask for"
            raise self.adapter.error(f"{need} `values`, which go with {' and '.join(_ONE_STEP)}.")

    def measure(self, case: Case, trial: Trial) -> Record:
        asked, *others = self._questions(case, trial.fresh)
        answers = [own := self._ask(case, trial, asked)]
        if own.record.failure:
            return self._without_answer(case, trial, asked, own.record)
        seconds = _PROBE_SECONDS + _PROBE_TIMES_CASE * own.record.cpu_seconds
        for probe in others:
            if not answers[-1].record.failure:
                answers.append(self._ask(case, _within(trial, seconds), probe))
        with np.errstate(all="ignore"):
            return own.record.but(**self._judged(answers))

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        own, *others = self._questions(case, trial.fresh)
        model = (others or [own])[0].problem.model
        lines = _LINES_AN_OUTCOME[self.improves] * int(np.count_nonzero(model.probability))
        found = [Hurdle(partial(self._nearness, case, one), lines) for one in others or [own]]
        if others and self.task.names_any(questions.MODELS) and model.absorbing.any():
            at_once = others[0].with_model(probes.ending_at_once(model, np.arange(model.n_states)))
            found.insert(0, Hurdle(partial(self._nearness, case, at_once), lines, True))
        return found

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        return {check: record.measures.get(check, 0.0) for check in self.checks}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        question = self._questions(case)[record.data["question"]]
        problem = question.problem
        plan = Reading(**record.data["reading"]).plan(problem.model)
        where = " with other rewards and probabilities" if question.is_probe else ""
        figures = []
        if plan.values is not None and VALUES in self.checks:
            figures.append(values_figure(case.world, problem, plan, f"Values{where}"))
        if plan.chosen is not None and POLICY in self.checks:
            figures.append(policy_figure(case.world, problem, plan.chosen, f"Policy{where}"))
        return figures

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        model = case.world.model
        if self.task.names_any(questions.ARRAYS):
            if not model.allowed.all():
                return "arrays cannot say that a state lacks an action; let the adapter ask for P"
            if (entries := model.allowed.size * model.n_states) > _MOST_ARRAY_ENTRIES:
                return (
                    f"its arrays would have {entries:,} entries, and the limit is "
                    f"{_MOST_ARRAY_ENTRIES:,}; let the adapter ask for P"
                )
        problem = self._questions(case)[0].problem
        if not np.isfinite(problem.values).all():
            return (
                "with gamma 1, a state from which no episode ends has no finite value; lower gamma"
            )
        if not problem.values.any():
            return "the value of every state is 0, so code that computes nothing would pass"
        return None

    def cautions(self, case: Case) -> list[str]:
        return list(self._cautions(self._questions(case)))

    def suits(self, case: Case) -> bool:
        problem = self._questions(case)[0].problem
        optimal = greedy_actions(problem.solution.q, problem.model.allowed)[problem.decisions]
        return bool(np.isfinite(problem.limit).all() and optimal.mean(0).max() < _BLIND_BELOW)

    def _cautions(self, asked: Sequence[Question]) -> Iterator[str]:
        if not self.task.names_any(questions.MODELS):
            yield "The adapter asks for no model, so code that has the answers written in may pass."
        if self.improves and asked[0].problem.model.gamma == 1:
            yield (
                "With gamma 1, evaluating a policy that never ends an episode may never finish. "
                "Tell students to start from the policy that acts at random, or lower gamma."
            )

    def _questions(self, case: Case, fresh: int = 0) -> tuple[Question, ...]:
        return questions.questions(self.task, case.world, case.parameters, case.seed, fresh)

    def _ask(self, case: Case, trial: Trial, question: Question) -> Answer:
        setup = self.adapter.setup(question.parameters(case.parameters)) | question.setup
        run = trial.run(Stage(setup), Readings)
        if run.answer is None:
            return Answer(question.problem, run.record, Reading(), {})
        complaints = run.answer.complaints
        readings = [
            Answer(question.problem, run.record, r, complaints) for r in run.answer.readings
        ]
        try:
            with np.errstate(all="ignore"):
                return max(readings, key=lambda one: one.rank(self.checks))
        except (ValueError, IndexError):
            failed = trial.bad_answer(
                run, "Your result does not fit the world's states and actions."
            )
            return Answer(question.problem, failed, Reading(), {})

    def _judged(self, answers: Sequence[Answer]) -> dict[str, Any]:
        found = findings(answers, self.checks, self.improves)
        on_probes = [(one.problem, one.plan) for one in answers[1:]]
        is_other = self.improves and not found and by_values.is_value_iteration(on_probes)
        credit = {}
        for check in self.checks:
            holds = not is_other and all(one.is_right(check) for one in answers)
            credit[check] = 1.0 if holds else _ONLY_ON_THE_CASE * answers[0].is_right(check)
        faulty = (
            number
            for number, one in enumerate(answers)
            if any(one.gives(check) and not one.is_right(check) for check in self.checks)
        )
        shown = next(faulty, 0)
        return {
            "measures": credit,
            "findings": (by_values.VALUE_ITERATION.found(),) if is_other else tuple(found),
            "data": {"question": shown, "reading": answers[shown].reading.model_dump()},
        }

    def _without_answer(self, case: Case, trial: Trial, asked: Question, record: Record) -> Record:
        assert record.failure
        update: dict[str, Any] = {"failure": endless.advised(record.failure)}
        model, is_endless = asked.problem.model, record.failure.status == "timeout"
        if is_endless and self.improves and record.loaded and probes.has_ties(model):
            short = _within(trial, max(_PROBE_SECONDS, trial.limits.seconds / 4))
            untied = asked.with_model(probes.without_ties(model))
            if self._ask(case, short, untied).is_right(POLICY):
                failure = endless.advised(record.failure, endless.TIES.hint)
                update = {"failure": failure, "findings": (endless.TIES.found(),)}
        return record.but(**update)

    def _nearness(self, case: Case, question: Question, trial: Trial) -> Score:
        """A half that is never returned does not count: the part may give it no weight."""
        answer = self._ask(case, trial, question)
        given = [check for check in self.checks if answer.gives(check)]
        problem, plan = answer.problem, answer.plan
        if not given:
            return NO_ANSWER
        with np.errstate(all="ignore"):
            if VALUES in given and plan.values is not None and not answer.is_right(VALUES):
                errors = np.abs(problem.cleaned(plan.values) - problem.values) / problem.scale
                nearness = 1 / (1 + 10 * np.nan_to_num(errors, nan=1e9, posinf=1e9))
                return Score(Aspect.UPDATE, fmean(nearness))
        if POLICY in given and plan.chosen is not None and not answer.is_right(POLICY):
            aspect = Aspect.CHOICE if VALUES in given else Aspect.UPDATE
            return Score(aspect, problem.share(plan.chosen))
        return CLEARED


def _chosen_sweeps(homework: Homework) -> tuple[bool, ...]:
    """Whether sweeps are in place. Raises ValueError for keys that are meant for learners."""
    if homework.schedules or homework.initial_value:
        raise ValueError("schedules and initial_value apply only to learners")
    variants = dict(homework.variants)
    chosen = variants.pop("in_place", None)
    if variants or isinstance(chosen, str):
        raise ValueError("variants: a planner has only one, in_place, which is true or false")
    return (False, True) if chosen is None else (chosen,)


def _within(trial: Trial, seconds: float) -> Trial:
    return replace(trial, limits=trial.limits.lasting(min(seconds, trial.limits.seconds)))

"""A part whose learner has the instructor's own signature, and is called through an adapter."""

import contextlib
import functools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import Field

from grader.cases import fairness
from grader.cases.case import Case
from grader.cases.quality import Yardstick
from grader.core.errors import suggest
from grader.core.own_code import blaming
from grader.core.records import Record
from grader.core.settings import Scoring
from grader.interfaces import learnability
from grader.interfaces.adapted import Adapted, OpenParameters
from grader.interfaces.adapter import Homework
from grader.interfaces.learning import Learning
from grader.replay import algorithms, dyna, dyna_checks, own_algorithm
from grader.replay.changes import Algorithm
from grader.replay.examination import Examined
from grader.replay.exercise import TRUNCATION, Exercise, Setting
from grader.replay.probes import Plan, Prober
from grader.replay.runs import Run
from grader.replay.schedules import COUNTERS, FREE, Schedule
from grader.sandbox.space import space_of
from grader.sandbox.trial import Trial
from reference.learners import DoubleQ
from reference.planning import DivergenceError

_POLICY_EPSILON = 0.2
_MAX_STEPS = 200


class Parameters(OpenParameters):
    episodes: int | None = Field(None, ge=1, le=1_000_000, description="How long training is.")
    steps: int | None = Field(None, ge=1, le=10_000_000, description="In place of episodes.")
    max_steps: int | None = Field(None, ge=1, le=1_000_000, description="Cuts an episode off.")
    alpha: float | None = Field(None, gt=0, le=1)
    gamma: float | None = Field(None, ge=0, le=1)
    epsilon: float | None = Field(None, ge=0, le=1)
    n: int | None = Field(None, ge=1, le=1000, description="Of an n-step algorithm.")
    lam: float | None = Field(None, ge=0, le=1, description="The lambda of SARSA(lambda).")
    planning_steps: int | None = Field(None, ge=0, le=10_000, description="Of Dyna-Q.")


class AdaptedLearner(Adapted, Learning):
    Parameters = Parameters

    def __init__(self, homework: Homework) -> None:
        """Raises ValueError if the part's keys do not suit its algorithm."""
        self.algorithm = _algorithm(homework)
        self.fixtures = (*Adapted.fixtures, "env", "old_env")
        if self.algorithm.by_state:
            self.fixtures += ("policy",)
            self.weights = {"update": 0.75, "result": 0.25}
        returns = "state" if self.algorithm.by_state else "state and action"
        super().__init__(homework, f"a table with a number for each {returns}")
        _ = self.exercise  # Making it checks the schedules and the variants.

    @cached_property
    def exercise(self) -> Exercise:
        homework, formulas = self.homework, dict(self.homework.schedules)
        if formulas.get("alpha") == FREE:
            raise ValueError("schedules.alpha: the update cannot be checked unless alpha is known")
        if is_free := formulas.get("epsilon") == FREE:
            del formulas["epsilon"]
        if (
            homework.algorithm == "monte-carlo"
            and formulas.get("alpha", "").replace(" ", "") == "1/visits"
        ):
            del formulas["alpha"]  # Its mean counts the visits that make an update.
        exercise = Exercise(
            self.algorithm,
            self.setup,
            set(self.adapter.names) - ({"epsilon"} if is_free else set()),
            dict(_schedules(formulas)),
            is_free,
            homework.initial_value,
            dict(_variants(self.algorithm, homework.variants)),
            str(homework.variants.get("truncation", _usual_truncation(homework))),
            own_cap=True,
        )
        return replace(exercise, updates=dyna.with_planning) if self._is_dyna else exercise

    @property
    def parameter_names(self) -> Collection[str]:
        scheduled = (name for one in self.exercise.schedules.values() for name in one.names)
        own = self.homework.own_algorithm
        read = re.findall(r"""parameters(?:\[|\.get\()["'](\w+)""", own.text) if own else ()
        return [*super().parameter_names, *scheduled, *read]

    def check_parameters(self, given: Mapping[str, Any]) -> None:
        super().check_parameters({"max_steps": _MAX_STEPS, **given})
        if ("episodes" in given) == ("steps" in given):
            raise ValueError("episodes: give either that or `steps`, to say how long training is")
        for name in self.algorithm.needs:
            if name not in given and name not in self.homework.schedules:
                free = ', or leave it to the student with schedules = { epsilon = "free" }'
                other_way = free if name == "epsilon" else ""
                raise ValueError(f"{name}: missing. Give the value that students use{other_way}")
        if self._is_dyna and "planning_steps" not in self.adapter.names:
            raise self.adapter.error(
                "must ask for `planning_steps`, and pass it to the student's code."
            )
        for rate, schedule in self.exercise.schedules.items():
            for name in schedule.names - {*COUNTERS, *given}:
                raise ValueError(f"{name}: missing, but the schedule for {rate} uses it")
            first = schedule.at({**given, "episode": 0, "step": 0, "visits": 1})
            if not 0 <= first <= 1:
                raise ValueError(
                    f"{rate}: its schedule starts at {first:g}, which is not from 0 to 1. "
                    "`episode` and `step` count from 0, and `visits` from 1"
                )

    def setting(self, case: Case) -> Setting:
        setting = super().setting(case)
        policy = {"epsilon": _POLICY_EPSILON} if self.algorithm.by_state else {}
        length = "steps" if case.parameters.steps else "episodes"
        return replace(
            setting,
            given={"max_steps": _MAX_STEPS} | policy | dict(setting.given),
            length=length,
            space=space_of(case.world),
            may_play_on=self.exercise.truncation == "either" or not case.parameters.max_steps,
        )

    def setup(self, setting: Setting) -> dict[str, Any]:
        start = self.homework.initial_value
        about = {"answer": "table", "missing": 0.0 if isinstance(start, str) else start}
        about |= {"pair": {"double-q": "tables", "dyna-q": "planned"}.get(self.name, "")}
        return super().setup(setting) | self.adapter.setup(setting.given) | about

    def prober(self, case: Case, trial: Trial) -> Prober:
        """Real code often hard-codes its world's sizes, so the probes seem to have the same."""
        return replace(super().prober(case, trial), like=case.world)

    def plan(self, prober: Prober) -> Plan:
        plan = dyna_checks.plan(prober) if self._is_dyna else prober.plan()
        return plan if self._sets_epsilon(prober.own) else replace(plan, choices=())

    def measure(self, case: Case, trial: Trial) -> Record:
        own = self.homework.own_algorithm
        with blaming(own.path, f"`{self.name}` failed") if own else contextlib.nullcontext():
            return super().measure(case, trial)

    def assess(self, case: Case, outcome: Examined, run: Run) -> dict[str, Any]:
        measures = {"blind": _blind_quality(case)}
        if not self._sets_epsilon(run.setting):
            measures["exploration"] = outcome.record.measures["update"]
        return super().assess(case, outcome, run) | {"measures": measures}

    def quality(self, case: Case, run: Run) -> float | None:
        measurable = not self.algorithm.by_state and _blind_quality(case) < 1
        return super().quality(case, run) if measurable else None

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        """A good policy earns the result only in a world where no blind policy would."""
        if scoring.ramp(record.measures["blind"]):
            record = record.but(quality=None)
        return super().credit(case, record, scoring)

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        """The steps are replayed, so any world will do."""
        if self.algorithm.by_state:
            self.setup(self.setting(case))  # The policy to evaluate may not exist.
        return None

    def suits(self, case: Case) -> bool:
        return fairness.is_testing(case.yardstick)

    def cautions(self, case: Case) -> list[str]:
        if self.algorithm.by_state or self.homework.own_algorithm or _blind_quality(case) >= 1:
            return []
        return learnability.cautions(self.exercise, self.setting(case), case)

    def _sets_epsilon(self, setting: Setting) -> bool:
        """If not, an instructor's algorithm acts in a way of its own, which is not judged."""
        return "epsilon" in setting.given or "epsilon" in self.homework.schedules

    @property
    def _is_dyna(self) -> bool:
        return self.homework.algorithm == "dyna-q"


def _algorithm(homework: Homework) -> Algorithm:
    if own := homework.own_algorithm:
        return own_algorithm.load(own.path, own.text, homework.algorithm.rpartition(":")[2])
    if homework.algorithm == "monte-carlo" and "policy" in homework.adapter.names:
        return algorithms.MONTE_CARLO_EVALUATION
    return algorithms.ALGORITHMS[homework.algorithm]


def _schedules(formulas: Mapping[str, str]) -> Iterator[tuple[str, Schedule]]:
    for rate, formula in formulas.items():
        schedule = Schedule(rate, formula)
        try:
            _ = schedule.names
        except ValueError as error:
            raise ValueError(f"schedules.{rate}: {error}") from error
        yield rate, schedule


def _variants(algorithm: Algorithm, chosen: Mapping[str, str | bool]) -> Iterator[tuple[str, str]]:
    questions: dict[str, Collection[str]] = {**algorithm.variants, "truncation": TRUNCATION}
    if algorithm.learner is DoubleQ:
        questions["acts_on"] = ("both", "either")
    for question, answer in chosen.items():
        if question not in questions:
            raise ValueError(f"variants.{question}: unknown key. {suggest(question, questions)}")
        if answer not in questions[question]:
            advice = suggest(str(answer), questions[question])
            raise ValueError(f"variants.{question}: {answer!r} is unknown. {advice}")
        yield question, str(answer)


def _usual_truncation(homework: Homework) -> str:
    """The student's code may be unable to tell a cut-off from the end of an episode."""
    loops = [homework.adapter.text_of_calls.encode(), *homework.support.values()]
    steps_for_them = any(b"env.step(" in text for text in loops)
    return "either" if steps_for_them or "old_env" in homework.adapter.names else "bootstrap"


def _blind_quality(case: Case) -> float:
    """That of the best policy that takes no learning; 1 in a world where quality has no meaning."""
    with contextlib.suppress(DivergenceError):
        return _best_blind(case.yardstick)
    return 1.0


@functools.lru_cache(maxsize=256)
def _best_blind(yardstick: Yardstick) -> float:
    return 1.0 if fairness.flaw(yardstick) else fairness.best_blind(yardstick)[1]

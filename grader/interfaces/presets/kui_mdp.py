"""`kui-mdp`: the KUI course's planning task. Value and policy iteration each return a policy."""

from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean

import numpy as np
from pydantic import Field, field_validator

from grader.cases import effort
from grader.cases.case import Case
from grader.core.records import Record
from grader.core.settings import Scoring, Settings
from grader.diagnosis.kui import planners
from grader.diagnosis.kui.planners import POLICY, VALUE
from grader.diagnosis.planning import endless, maze_probes
from grader.diagnosis.planning.figures import policy_figure
from grader.diagnosis.planning.problem import Problem, as_choices, loosest_threshold, problem_of
from grader.figures.kinds import Figure, GridFigure, Panel
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations
from grader.sandbox.hurdles import Hurdle
from grader.sandbox.trial import Trial
from reference.maze import ACTION_NAMES

_COURSE_TABLE = ((0.95, 1.0), (0.9, 0.8), (0.85, 0.6), (0.8, 0.4), (0.7, 0.2))
"""The least share of matching actions for each credit: the course gives 2.5 points down to 0.5."""
_FLAWED = 0.5
"""The most that a policy with a wrong action earns. Most bugs leave nine states in ten right."""
_BLIND_BELOW = 0.6
_PROBE_LINES = 700_000


class Parameters(Settings):
    gamma: float = Field(0.9, gt=0, le=1, description="The discount. It must be below 1.")
    epsilon: float = Field(1e-4, gt=0, description="The change in value at which sweeps stop.")
    evaluation_epsilon: float = Field(
        1e-3, ge=0, description="The largest threshold that policy evaluation may stop at."
    )

    @field_validator("gamma")
    @classmethod
    def _discounts(cls, gamma: float) -> float:
        if gamma == 1:
            raise ValueError(
                "with gamma 1, correct planners would fail: the textbook's stopping rule is never "
                "met, and a policy that never finishes has no value. Use less, such as 0.99"
            )
        return gamma


class KuiMdp(Interface):
    name = "kui-mdp"
    file = "mdp_agent.py"
    driver = "kui_mdp"
    expected = Expectations(
        defines=planners.BOTH_DEFINED,
        returns="a policy: a dict from each state to one of the four actions",
    )
    Parameters = Parameters
    takes = "maze"
    convention = "exit"
    weights = {VALUE: 1.0, POLICY: 1.0}
    rules = ("quality", "matching-actions")

    def measure(self, case: Case, trial: Trial) -> Record:
        epsilon = case.parameters.epsilon
        first = planners.run_planner(trial, VALUE, _problem(case, VALUE), epsilon)
        if not first.record.loaded:
            return first.record
        runs = {
            VALUE: first,
            POLICY: planners.run_planner(trial, POLICY, _problem(case, POLICY), epsilon),
        }
        answers = {name: run.answer for name, run in runs.items() if run.answer}
        record = planners.joined_record(runs)
        if first.record.failure and not answers:
            return record.but(failure=endless.advised(first.record.failure))
        problems = {name: _problem(case, name) for name in runs}
        policies = {name: one.policy(problems[name].decisions) for name, one in answers.items()}
        shares = {name: problems[name].share(as_choices(one, 4)) for name, one in policies.items()}
        findings = (
            *planners.findings(trial, problems, runs, shares),
            *planners.same_algorithm(case, answers),
        )
        measured = {
            "quality": sum(shares.values()) / len(runs),
            "measures": shares,
            "findings": findings,
            "data": {name: policy.tolist() for name, policy in policies.items()},
        }
        if any(one.code == endless.TIES.code for one in findings):  # No computer would finish it.
            measured["may_vary"] = first.record.may_vary
        return record.but(**measured)

    def hurdles(self, case: Case, trial: Trial) -> list[Hurdle]:
        problems = (*maze_probes.general(trial.fresh), maze_probes.WAITING, maze_probes.FALLING)
        return [
            Hurdle(partial(planners.nearness, name, problem), _PROBE_LINES, is_measured=False)
            for problem in problems
            for name in planners.TITLES
        ]

    def credit(self, case: Case, record: Record, scoring: Scoring) -> Mapping[str, float]:
        return {name: _credit(record.measures.get(name), scoring) for name in self.weights}

    def joint_credit(
        self, records: Sequence[Record], scoring: Scoring
    ) -> Mapping[str, float] | None:
        if scoring.rule != "matching-actions":
            return None
        shares = {name: [one.measures.get(name, 0.0) for one in records] for name in self.weights}
        return {name: _credit(round(fmean(each), 9), scoring) for name, each in shares.items()}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        panel = Panel("Optimal values", values=_problem(case, VALUE).solution.values.tolist())
        values = GridFigure("Values", f"For gamma {case.parameters.gamma:g}.", case.world, [panel])
        policies = (
            policy_figure(case.world, _problem(case, name), as_choices(np.array(one), 4), title)
            for name, title in planners.TITLES.items()
            if (one := record.data.get(name))
        )
        return [*sorted(policies, key=lambda figure: figure.shows != "fault"), values]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        if case.maze.gamma not in (1, case.parameters.gamma):
            return "discount does not apply to this interface; set parameters.gamma"
        if not _problem(case, VALUE).decisions.any():
            return "it has no cell in which to choose an action"
        return None

    def cautions(self, case: Case) -> list[str]:
        action, share = _problem(case, POLICY).best_constant()
        if not case.points or share < _COURSE_TABLE[-1][0]:
            return []
        choice = "the same action" if case.hidden else ACTION_NAMES[action]
        return [
            f"This maze tells little about a planner: a policy that always chooses {choice} is "
            f"accepted in {share:.0%} of its states, and can earn points. Use a more winding maze, "
            "a larger gamma, larger rewards or a smaller epsilon."
        ]

    def suits(self, case: Case) -> bool:
        solves = 2 if case.maze.slip.forward < 1 else 0.2  # Without slip, they end almost at once.
        effort.spend_on_solving(len(case.maze.cells), solves)
        return _problem(case, POLICY).best_constant()[1] < _BLIND_BELOW


def _problem(case: Case, algorithm: str) -> Problem:
    """The older form gives policy iteration no epsilon, and neither form may be the harder one."""
    given: Parameters = case.parameters
    own = given.evaluation_epsilon if algorithm == POLICY else 0.0
    threshold = loosest_threshold(given.epsilon, given.gamma)
    return problem_of(case.maze, given.gamma, max(threshold, own))


def _credit(share: float | None, scoring: Scoring) -> float:
    if share is None:
        return 0.0
    if scoring.rule == "matching-actions":
        return next((credit for least, credit in _COURSE_TABLE if share >= least), 0.0)
    return 1.0 if share == 1 else _FLAWED * scoring.ramp(share)


INTERFACE = KuiMdp()

"""What a planner's run gave, and what is wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from grader.core.records import Finding, Frozen, Record
from grader.diagnosis.planning import by_policy, by_values, worked
from grader.diagnosis.planning.problem import Plan, Problem
from grader.findings import naming
from grader.findings.naming import Evidence, Mistake
from reference.backup import best
from reference.model import Model

VALUES, POLICY = "values", "policy"

_ABSENT = {
    VALUES: Mistake(
        "no-values",
        "Your code does not return values that the grader can read.",
        "Return a number for each state, in the form that the task describes.",
        context="planning",
    ),
    POLICY: Mistake(
        "no-policy",
        "Your code does not return a policy that the grader can read.",
        "Return an action for each state, in the form that the task describes.",
        context="planning",
    ),
}
_FAILS_ON_PROBE = Mistake(
    "fails-on-other-numbers",
    "Your code crashes or does not finish when the same world has other rewards, probabilities "
    "and gamma.",
    "Use only the model and the gamma that you are given. Rewards and values can be negative.",
    context="planning",
)
_ONLY_THIS_WORLD = Mistake(
    naming.UNKNOWN,
    "Your answer is right for this world, but wrong when its rewards, probabilities and gamma "
    "change.",
    "Take every number from the model and the gamma that you are given. Rewards and values can be "
    "negative, and any step can have a reward.",
    context="planning-probe",
)


class Reading(Frozen):
    values: list[float] | None = None
    q: list[list[float]] | None = None
    policy: list[list[Annotated[int, Field(ge=0)]]] | None = None

    def plan(self, model: Model) -> Plan:
        """Raises ValueError or IndexError if it does not fit the model."""
        q = None if self.q is None else np.array(self.q).reshape(model.allowed.shape)
        values = None if self.values is None else np.array(self.values)
        if values is not None:
            values = values.reshape(model.n_states) if q is None else best(q, model.allowed)
        chosen = None if self.policy is None else np.zeros(model.allowed.shape, bool)
        if chosen is not None:
            for row, actions in zip(chosen, self.policy or (), strict=True):
                row[actions] = True
        return Plan(values, chosen, q)


class Readings(Frozen):
    readings: list[Reading] = Field(min_length=1, max_length=2)
    complaints: dict[str, Annotated[str, Field(max_length=300)]]
    """The child's word on why it could not read an item as values, or as a policy."""


@dataclass(frozen=True, eq=False)
class Answer:
    """One problem's. It has an empty plan if the run failed."""

    problem: Problem
    record: Record
    reading: Reading
    complaints: dict[str, str]

    @cached_property
    def plan(self) -> Plan:
        return self.reading.plan(self.problem.model)

    def gives(self, check: str) -> bool:
        return (self.plan.values if check == VALUES else self.plan.chosen) is not None

    def is_right(self, check: str) -> bool:
        if check == VALUES:
            return self.problem.has_right_values(self.plan)
        chosen = self.plan.chosen
        return chosen is not None and not len(self.problem.wrong_states(chosen))

    def rank(self, checks: Sequence[str]) -> tuple[int, int, bool]:
        """Among the readings of one answer. A lone table that can be a policy is likely one."""
        is_policy = self.reading.values is None and any(map(any, self.reading.policy or ()))
        return sum(map(self.is_right, checks)), sum(map(self.gives, checks)), is_policy


def findings(answers: Sequence[Answer], checks: Sequence[str], improves: bool) -> list[Finding]:
    """For the case's answer, followed by the probes'."""
    own = answers[0]
    absent = [
        _about([check], _ABSENT[check].found(own.complaints.get(check, "")))
        for check in checks
        if not own.gives(check)
    ]
    given = [check for check in checks if own.gives(check)]
    usable = [one for one in answers if all(map(one.gives, given))]
    wrong = [check for check in given if not all(one.is_right(check) for one in usable)]
    if wrong:
        return [_about(wrong, _cause(usable, wrong[0], improves)), *absent]
    for failure in (one.record.failure for one in answers if one not in usable):
        detail = f"{failure.reason} {failure.text}" if failure else ""
        return [_FAILS_ON_PROBE.found(detail), *absent]
    return absent


def _about(checks: Sequence[str], finding: Finding) -> Finding:
    return finding.but(check=checks[0] if len(checks) == 1 else "")


def _cause(answers: Sequence[Answer], check: str, improves: bool) -> Finding:
    own, gamma = answers[0], answers[0].problem.model.gamma
    shown = next(one for one in answers if not one.is_right(check))
    evidence, pairs = _evidence(shown, check), [(one.problem, one.plan) for one in answers]
    if shown is not own:
        evidence = (
            ("World", "the same as in this case, but with other rewards and probabilities"),
            *evidence,
        )
    policies = [(p, plan.chosen) for p, plan in reversed(pairs) if plan.chosen is not None]
    if check == VALUES:
        unknown, found = by_values.UNKNOWN, by_values.matches(pairs, gamma, improves)
    elif shown is own and (fault := by_policy.fault_of_form(*policies[-1])):
        return fault
    elif own.gives(VALUES) and all(one.is_right(VALUES) for one in answers):
        return naming.name(by_values.reading_matches(pairs, gamma), evidence, by_values.NOT_GREEDY)
    else:
        unknown, found = by_policy.UNKNOWN, by_policy.matches(policies, gamma, improves)
    return naming.name(found, evidence, unknown if shown is own else _ONLY_THIS_WORLD)


def _evidence(answer: Answer, check: str) -> Evidence:
    if check == VALUES or answer.plan.chosen is None:
        return worked.wrong_value(answer.problem, answer.plan)
    return worked.wrong_action(answer.problem, answer.plan.chosen)

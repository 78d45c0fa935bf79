"""`td-evaluation`: the values must be what TD(0) makes of the steps of a given policy."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from grader.cases import fairness
from grader.cases.case import Case
from grader.core.records import Finding, Record
from grader.core.rounding import stored
from grader.core.settings import Scoring
from grader.diagnosis.tabular import catalogue
from grader.diagnosis.tabular.observation import Observation, Setting
from grader.diagnosis.tabular.updates import Verdict
from grader.figures import comparisons
from grader.figures.kinds import Figure
from grader.findings.naming import Mistake
from grader.interfaces.tabular import TabularInterface, rms
from grader.replay.chance import is_beyond_luck
from grader.sandbox.failures import Expectations
from reference.evaluation import evaluate, occupancy
from reference.model import Floats, Ints, World
from reference.planning import solve
from reference.policies import epsilon_greedy

_LEAST_SPREAD = 1e-6
_DIGITS = 9
_OWN_ACTIONS = Mistake(
    "policy-not-followed",
    "It takes actions that the policy did not choose, so its values are another policy's.",
    "Ask the policy anew at each step, about the state that the agent is in.",
)
_CACHED = Mistake(
    "policy-cached",
    "It always takes the same action in a state, although the policy sometimes moves at random.",
    "Call `policy` anew at each step. A stored answer is another policy, with other values.",
)


class Truth(NamedTuple):
    values: Floats
    visits: Floats
    """How often an episode leaves each state."""
    spread: float
    """The error of the best constant."""


class TdEvaluation(TabularInterface):
    name = "td-evaluation"
    driver = "td_evaluation"
    expected = Expectations(
        defines="a function `evaluate(env, policy, episodes, alpha, gamma)`",
        returns="a list or array with one number for each state",
    )
    weights = {"update": 0.75, "result": 0.25}
    algorithm = catalogue.TD_EVALUATION
    columns = 1

    def probes(self, case: Case) -> list[Setting]:
        """The two short ones. Their policy has no random moves, so each action can be checked."""
        short = super().probes(case)[:2]
        return [replace(one, given=one.given._replace(epsilon=0.0)) for one in short]

    def extras(self, world: World) -> dict[str, Any]:
        return {"policy": _usual_actions(world).tolist()}

    def assess(self, case: Case, runs: Sequence[Observation], verdict: Verdict) -> dict[str, Any]:
        own, truth = runs[-1], _truth_of(case)
        values, findings = own.table[:, 0], verdict.findings
        # Whoever has lost track of the state asks the policy wrongly too: one cause, one finding.
        if not verdict.rule or verdict.rule.written is self.algorithm.rule.written:
            findings += _other_action(runs[0]) or _other_action(runs[1]) or _stale_actions(own)
        error = rms(values - truth.values, truth.visits)
        usable = bool(np.isfinite(values).all()) and len(own.experience) > 0
        replay = own.replayed(self.algorithm.rule).table.lower[:, 0]
        return {
            "quality": round(max(0.0, 1 - error / truth.spread), _DIGITS) if usable else None,
            "measures": {"update": float(not findings), "value_error": error},
            "findings": findings,
            "data": {"values": stored(values), "replay": stored(replay) if findings else None},
        }

    def figures(self, case: Case, record: Record) -> list[Figure]:
        values, replay = record.data["values"], record.data["replay"]
        if replay:
            return [comparisons.values(case, values, replay, "Right update, same steps")]
        return [comparisons.values(case, values, _truth_of(case).values, "True values")]

    def objection(self, case: Case, scoring: Scoring) -> str | None:
        truth = _truth_of(case)
        if not np.isfinite(truth.values).all():
            return "the policy's values are not finite; give a gamma below 1"
        if truth.spread < _LEAST_SPREAD:
            return "all the states that the policy visits have one value, so a guess would do"
        return None

    def suits(self, case: Case) -> bool:
        return fairness.is_testing(case.yardstick)


@functools.lru_cache(maxsize=256)
def _usual_actions(world: World) -> Ints:
    return solve(world.model).policy


def _truth_of(case: Case) -> Truth:
    given = case.parameters
    return _truth(case.world, given.gamma, given.epsilon, given.max_steps)


@functools.lru_cache(maxsize=256)
def _truth(world: World, gamma: float, epsilon: float, max_steps: int) -> Truth:
    policy = epsilon_greedy(world.model, _usual_actions(world), epsilon)
    values = evaluate(replace(world.model, gamma=gamma), policy)
    visits = occupancy(replace(world.model, gamma=1.0), policy, max_steps)
    with np.errstate(invalid="ignore"):
        return Truth(values, visits, rms(values - np.average(values, weights=visits), visits))


def _other_action(run: Observation) -> tuple[Finding, ...]:
    world, experience = run.setting.world, run.experience
    due = _usual_actions(world)[experience.states]
    for index in np.flatnonzero(experience.actions != due)[:1]:
        evidence = (
            ("Run", run.setting.label),
            ("State", comparisons.place(world, experience.states[index])),
            ("Expected", world.action_names[due[index]]),
            ("Yours", world.action_names[experience.actions[index]]),
        )
        return (_OWN_ACTIONS.found(evidence=evidence),)
    return ()


def _stale_actions(run: Observation) -> tuple[Finding, ...]:
    """A fresh draw repeats the last action in its state only as often as the policy takes that."""
    world, seen = run.setting.world, run.experience
    order = np.argsort(seen.states, kind="stable")
    states, actions = seen.states[order], seen.actions[order]
    again = np.flatnonzero(states[1:] == states[:-1])
    states, last, repeated = states[again], actions[again], actions[again] == actions[again + 1]
    usual = _usual_actions(world)
    chances = epsilon_greedy(world.model, usual, run.setting.given.epsilon)[states, last]
    # Counted apart, since the many usual actions would drown the few random ones.
    for kind in (last == usual[states], last != usual[states]):
        if is_beyond_luck(repeated[kind], chances[kind]):
            detail = (
                f"In {kind.sum()} returns to a state it repeated its last action there "
                f"{repeated[kind].sum()} times; the policy would about {chances[kind].sum():.0f}."
            )
            return ((_CACHED if repeated.all() else _OWN_ACTIONS).found(detail),)
    return ()


INTERFACE = TdEvaluation()

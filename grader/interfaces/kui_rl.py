"""`kui-rl`: the KUI course's task. The agent learns as it likes and returns a policy."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from grader import pictures
from grader.case import Case, compiled
from grader.figures import Figure
from grader.interfaces.base import Interface
from grader.limits import Settings
from grader.quality import MISSING
from grader.records import Finding, Frozen, Record
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import ClockReport, Stage, Trial

_LATE_BY = 0.25
"""Seconds past the limit from which an agent's own deadline is reported."""


class Parameters(Settings):
    gamma: float = Field(0.99, ge=0, le=1, description="Passed to RLAgent.")
    alpha: float = Field(0.1, gt=0, le=1, description="Passed to RLAgent.")


class Answer(Frozen):
    actions: list[Annotated[int, Field(ge=-2, le=3)]]
    """For each state. -1 is a missing state, and -2 a value that is no action."""
    oddity: str


class KuiRl(Interface):
    name = "kui-rl"
    file = "rl_agent.py"
    driver = "kui_rl"
    expected = Expectations(
        defines="a class `RLAgent` with `learn_policy`, or a function `learn_policy(env)`",
        returns="a policy: a dict from each state to one of the four actions",
    )
    Parameters = Parameters
    takes = "maze"
    convention = "exit"
    attempts = 2

    def measure(self, case: Case, trial: Trial) -> Record:
        run = trial.run(_stages(case), Answer)
        if run.answer is None or run.experience is None:
            return run.record
        yardstick, actions = case.yardstick, np.array(run.answer.actions)
        if len(actions) != len(yardstick.decisions):
            return trial.bad_answer(run, "It has the wrong number of states.")
        if (actions[yardstick.decisions] < MISSING).any():
            return trial.bad_answer(run, run.answer.oddity)
        policy = np.where(yardstick.decisions, actions, 0)
        value = yardstick.return_of(policy)
        findings = [*_missing_states(policy), *_late_deadline(run.clock, trial.limits.seconds)]
        return run.measured(
            quality=yardstick.quality_of_return(value),
            measures={"return": value, "optimal_return": yardstick.optimal_return},
            findings=tuple(findings),
            data={"policy": policy.tolist(), **pictures.experience_data(run.experience)},
        )

    def figures(self, case: Case, record: Record) -> list[Figure]:
        return [
            pictures.policies(case, record.data["policy"]),
            *pictures.experience(case, record.data),
        ]


def _stages(case: Case) -> dict[str, Stage]:
    maze = case.maze
    shown = {"cells": maze.cells, "width": maze.width, "height": maze.height}
    given = {"step_reward": maze.rewards.step, **case.parameters.model_dump()}
    return {
        "kuimaze2": Stage(shown | given, case.world.model, jumps=True),
        "kuimaze": Stage(shown, compiled(maze, "unlatched").model),
    }


def _missing_states(policy: np.ndarray) -> list[Finding]:
    if not (missing := int((policy == MISSING).sum())):
        return []
    return [
        Finding(
            code="missing-states",
            message="The policy has no action for some states, so it moves at random there.",
            hint="Give every free cell an action, also those that training never visited.",
            detail=f"States without an action: {missing}.",
        )
    ]


def _late_deadline(clock: ClockReport, seconds: float) -> list[Finding]:
    """An agent that stops just as the clock passes a whole second has a deadline there."""
    before, last = clock.readings
    deadline = math.floor(last)
    if not (seconds + _LATE_BY < deadline and before < deadline and last - before < 0.25):
        return []
    return [
        Finding(
            code="deadline-past-limit",
            message=f"It trains until its clock is past the limit of {seconds:g} s.",
            hint="On a real clock it would be stopped. Finish a little before the limit.",
            detail=f"It stopped when the clock showed {deadline} s.",
        )
    ]


INTERFACE = KuiRl()

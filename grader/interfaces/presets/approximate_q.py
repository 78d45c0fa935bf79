"""`approximate-q`: Q-learning on given features, scored on worlds that it never trained in."""

from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field

from grader.cases import fairness
from grader.cases.case import Case
from grader.cases.feature_worlds import Family, FeatureWorld, Kind, family
from grader.core.records import Record
from grader.core.settings import Scoring, Settings
from grader.figures.kinds import CurveFigure, Figure, GridFigure, Panel, Series, TableFigure
from grader.interfaces.linear_learning import LinearLearning
from grader.replay import linear
from grader.replay.exercise import Setting
from grader.replay.probes import Plan, Prober
from grader.sandbox.failures import Expectations
from reference.model import Floats, Ints
from reference.robot import POSES, Priorities

_PROBE_EPISODES = 2
_PROBE_STEPS = 15
_PROBE_EPSILON = 0.7
"""High, so that the action taken next often differs from the best one."""


class Parameters(Settings):
    world: Kind = "robot"
    episodes: int = Field(60, ge=1, le=2000)
    max_steps: int = Field(200, ge=1, le=1000, description="Where an episode is truncated.")
    alpha: float = Field(0.06, gt=0, le=0.15, description="More would overshoot the target.")
    gamma: float = Field(0.4, gt=0, le=1)
    epsilon: float = Field(0.4, ge=0, le=1)
    pitch: float = Field(1.0, ge=0, le=100, description="The robot's cost of unsafe pitch.")
    smoothness: float = Field(0.5, ge=0, le=100, description="The robot's cost of jolts.")
    speed: float = Field(0.5, gt=0, le=100, description="The robot's reward for speed.")


class ApproximateQ(LinearLearning):
    name = "approximate-q"
    expected = Expectations(
        defines="a function `learn(env, features, episodes, alpha, gamma, epsilon)`",
        returns="the weights: one number for each feature",
    )
    Parameters = Parameters
    weights = {"update": 0.5, "exploration": 0.25, "generalisation": 0.25}

    algorithm = linear.APPROXIMATE_Q
    arguments = ("features", "episodes", "alpha", "gamma", "epsilon")

    def setting(self, case: Case) -> Setting:
        training = _family(case).training
        given = case.parameters.model_dump(include={*self.arguments, "max_steps"})
        place, public = f"the case {case.name}", not case.hidden
        return Setting(
            "own", training.world, given, place, public=public, features=training.features
        )

    def plan(self, prober: Prober) -> Plan:
        short = replace(prober.own, label="probe").but(
            episodes=_PROBE_EPISODES, max_steps=_PROBE_STEPS, epsilon=_PROBE_EPSILON
        )
        # There each action has a weight of its own, so the final weights show the best action.
        n_actions, n_features = short.world.model.n_actions, prober.exercise.shape(short)[1]
        choices = [
            replace(
                one,
                features=np.tile(np.eye(n_actions, n_features), (one.world.model.n_states, 1, 1)),
            )
            for one in prober.choices(n_actions)
        ]
        return Plan([short], choices, replace(short, length="max_steps").but(episodes=1))

    def judge(self, case: Case, weights: Floats) -> tuple[float, dict[str, Any]]:
        qualities = [unseen.quality(weights) for unseen in _family(case).unseen]
        return round(fmean(qualities), 9), {"qualities": qualities}

    def figures(self, case: Case, record: Record) -> list[Figure]:
        if "weights" not in record.data:
            return []
        worlds, weights = _family(case), np.array(record.data["weights"])
        qualities = record.data["qualities"]
        worst = worlds.unseen[int(np.argmin(qualities))]
        caption = (
            f"Your weights were tried in {len(qualities)} worlds that they were not trained in. "
            "This is the one that was hardest for them."
        )
        draw = _maze_figures if worst.profile is None else _robot_figures
        return [*draw(worst, weights, caption), _weights_figure(worlds, weights)]

    def unfair_reason(self, case: Case, scoring: Scoring) -> str | None:
        if case.parameters.world == "robot" and case.points:  # Mazes are vetted as they are drawn.
            blind, quality = fairness.best_blind(_family(case).unseen[0].yardstick)
            if scoring.ramp(quality) > 0:
                return f"a robot that {blind} would earn points; raise `pitch` or `smoothness`"
        return None


def _family(case: Case) -> Family:
    given: Parameters = case.parameters
    priorities = Priorities(given.pitch, given.smoothness, given.speed)
    return family(given.world, priorities, case.seed, shuffled=case.hidden)


def _maze_figures(maze: FeatureWorld, weights: Floats, caption: str) -> list[Figure]:
    choices = {
        "Your policy": maze.policy(weights),
        "Optimal policy": maze.yardstick.solution.optimal_actions(),
    }
    panels = [
        Panel(title, arrows=[np.flatnonzero(row).tolist() for row in chosen])
        for title, chosen in choices.items()
    ]
    return [GridFigure("An unseen maze", caption, maze.world, panels)]


def _robot_figures(drive: FeatureWorld, weights: Floats, caption: str) -> list[Figure]:
    theirs, best = drive.policy(weights).argmax(axis=1), drive.yardstick.solution.policy
    return [
        _poses_figure("Your poses on unseen terrain", caption, drive, theirs),
        _poses_figure("The best poses", "On the same terrain.", drive, best),
    ]


def _poses_figure(title: str, caption: str, drive: FeatureWorld, policy: Ints) -> Figure:
    """Each pose is marked halfway along the step that it is chosen for."""
    assert drive.profile is not None
    heights, state = drive.profile, 0
    places: list[list[float]] = [[] for _ in POSES]
    for place in range(len(heights) - 1):
        places[policy[state]].append(place + 0.5)
        state = drive.world.model.next_state[state, policy[state], 0]
    ground = range(len(heights))
    series = [Series("Terrain", list(ground), heights.tolist())]
    for pose, x in zip(POSES, places, strict=True):
        series.append(Series(pose.name, x, np.interp(x, ground, heights).tolist(), "points"))
    return CurveFigure(title, caption, "Place", "Height", series)


def _weights_figure(worlds: Family, weights: Floats) -> Figure:
    """Features named "pose: name" share a row."""
    rows: dict[str, dict[str, str]] = {}
    for label, weight in zip(worlds.feature_names, weights, strict=True):
        pose, _, name = label.rpartition(": ")
        rows.setdefault(name, {})[pose or "Any action"] = f"{weight:.3g}"
    columns = sorted({column for row in rows.values() for column in row})
    cells = [(name, *(rows[name].get(column, "") for column in columns)) for name in sorted(rows)]
    return TableFigure("Your weights", "Each row is a feature.", ("Feature", *columns), cells)


INTERFACE = ApproximateQ()

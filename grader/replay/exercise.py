"""What a learner is asked to do, the setting of one run of it, and its answer."""

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Literal

from pydantic import NonNegativeInt

from grader.core.records import Frozen
from grader.replay.changes import Algorithm, Change, Changes, columns, pieces
from grader.replay.schedules import Schedule
from grader.replay.steps import Steps
from grader.sandbox.experience import Experience
from reference.model import Bools, Floats, World

TRUNCATION = {
    "bootstrap": (Change(),),
    "terminal": (
        columns(terminated=lambda steps: steps.terminated | steps.truncated),
        columns(terminated=lambda steps: steps.terminated | steps.last),
    ),
}
TRUNCATION["either"] = TRUNCATION["bootstrap"] + TRUNCATION["terminal"]
"""The right targets for a step at which an episode is cut off."""

_LEFT_UNFINISHED = columns(
    last=lambda steps: (
        steps.last & (steps.terminated | steps.truncated | (steps.episode < steps.episode[-1:]))
    )
)
"""When the steps run out within an episode, the updates that wait for its end need not be made."""


@dataclass(frozen=True, eq=False)
class Setting:
    """A world and the parameters for it. Runs with one `label` share their seeds."""

    label: str
    world: World
    given: Mapping[str, Any]
    place: str = "this case"
    """Where the run is, in words."""
    length: str = "episodes"
    """The parameter that says how long the run is."""
    public: bool = False
    """Whether all that happens in it may be shown to the student."""
    seed: bytes | None = None
    """A probe's own. The run on the case's world has the case's."""
    space: Mapping[str, Any] = field(default_factory=dict)
    """How its states and actions look to the student's code."""
    features: Floats | None = None
    """For a linear learner, of shape (states, actions, features)."""
    parking: int | None = None
    """A state that nothing leads to, and whose steps end the episode and teach nothing."""
    park_after: int | None = None
    """After so many resets every episode starts there, so the table stays as it was."""
    may_play_on: bool = False
    """Whether an episode may go on past `max_steps`, because the task never speaks of a cut-off."""
    steady: bool = True
    """For a probe of choices: whether its best actions stay the same whatever the update does."""
    searched: bool = False
    """Whether it is small enough to try every choice that the learner may have made unseen."""

    @property
    def asked(self) -> int:
        return int(self.given[self.length])

    @property
    def counts_episodes(self) -> bool:
        return self.length == "episodes"

    @property
    def can_park(self) -> bool:
        """Planned updates would go on changing the table."""
        return self.parking is not None and not self.given.get("planning_steps")

    @property
    def description(self) -> str:
        given = self.given
        names = (name for name in ("alpha", "gamma", "n", "lam", "planning_steps") if name in given)
        *first, last = [f"{name} {given[name]:g}" for name in names] or ["its settings"]
        return f"{self.place}, with {', '.join(first)}{' and ' * bool(first)}{last}"

    def asking(self, length: int) -> "Setting":
        return self.but(**{self.length: length})

    def but(self, **given: Any) -> "Setting":
        return replace(self, given={**self.given, **given})


class Answer(Frozen):
    """What a learner returns."""

    table: list[list[float]]
    alphas: list[float] | None = None
    planned: list[NonNegativeInt] | None = None
    """The flat (state, action) index of each planned update."""

    def fits(self, exercise: "Exercise", setting: Setting) -> bool:
        rows, columns = exercise.shape(setting)
        in_range = max(self.planned or [0]) < setting.world.model.allowed.size
        return list(map(len, self.table)) == [columns] * rows and in_range


@dataclass(frozen=True, eq=False)
class Exercise:
    algorithm: Algorithm
    setup: Callable[[Setting], Mapping[str, Any]]
    """What the driver is told."""
    passed: Collection[str]
    """The parameters that reach the student's code, and that a probe may therefore change."""
    schedules: Mapping[str, Schedule] = field(default_factory=dict)
    free_epsilon: bool = False
    initial_value: float | Literal["free"] = 0.0
    variants: Mapping[str, str] = field(default_factory=dict)
    """Those that the part chooses. Otherwise all are right."""
    truncation: str = "bootstrap"
    own_cap: bool = False
    """Whether the student's code may cut episodes off at a length of its own."""
    hard_budget: bool = False
    answer: type[Answer] = Answer
    updates: Callable[[Steps, Any], Steps] = lambda steps, answer: steps
    """The steps to replay, given the real ones and the answer."""
    terminated: Callable[[Experience], Bools] = lambda experience: experience.terminated
    """For each step, whether the student's code was told that it ended the episode."""

    @cached_property
    def forms(self) -> list[Changes]:
        """Every right way to do it, the usual one first. A learner must keep to one of them."""
        choices = [
            [
                one
                for answer, one in answers.items()
                if self.variants.get(question, answer) == answer
            ]
            for question, answers in self.algorithm.variants.items()
        ]
        choices.append(list(TRUNCATION[self.truncation]))
        if "steps" in self.passed and not self.algorithm.one_step:
            choices.append([Change(), _LEFT_UNFINISHED])
        learner = self.algorithm.learner
        for name, schedule in self.schedules.items():
            if name == "alpha" or name in learner.formula or not learner.formula:
                shifted = (partial(schedule.along, shift=shift) for shift in schedule.shifts[1:])
                choices.append([Change(), *(Change({name: rates}) for rates in shifted)])
            if name == "alpha" and "visits" in schedule.names and hasattr(learner, "own_alphas"):
                choices.append([pieces(own_alphas=True), Change()])
        return list(itertools.product(*choices))

    def shape(self, setting: Setting) -> tuple[int, int]:
        """Of the table. A linear learner's is one row of weights."""
        if setting.features is not None:
            return 1, setting.features.shape[2]
        model = setting.world.model
        return model.n_states, 1 if self.algorithm.by_state else model.n_actions

"""The keys of `assignment.toml`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from grader.cases.labels import Labels, StateForm
from grader.core.settings import Generate, Limits, Scoring, Settings
from grader.course.deadline import Deadline

Probability = Annotated[float, Field(ge=0, le=1)]


class Slip(Settings):
    """The chance of each actual move, relative to the intended one. They sum to 1."""

    forward: Probability
    left: Probability = 0.0
    right: Probability = 0.0
    backward: Probability = 0.0

    @model_validator(mode="after")
    def _sums_to_one(self) -> Self:
        if abs((total := self.forward + self.left + self.right + self.backward) - 1) > 1e-6:
            raise ValueError(f"the probabilities sum to {total:g}, not 1")
        return self


class Rewards(Settings):
    step: float = -0.04
    goal: float = 1.0
    danger: float = -1.0


class CellReward(Settings):
    row: int = Field(ge=0, description="From 0, at the top.")
    column: int = Field(ge=0, description="From 0, at the left.")
    reward: float


class MazeTable(Settings):
    """One case. It takes one of `layout`, `file`, `generate` and `world`."""

    # A length inside a pattern, as in \w{0,63}, would take longer to compile than all the rest.
    name: str = Field(pattern=r"^\w[\w .+-]*$", max_length=64)
    hidden: bool = False
    points: float | None = Field(None, ge=0, description="By default 1 if hidden, else 0.")
    void: bool = Field(False, description="Run it no more, and give everyone its points.")
    parts: tuple[str, ...] | None = Field(
        None, description="The parts that use it; by default all."
    )
    layout: str | None = Field(None, description="Rows of . # S G D.")
    file: str | None = Field(None, description="A text, PNG or BMP map, relative to this file.")
    goal_colour: Literal["green", "red"] | None = Field(
        None, description="For an image: green in kuimaze2's maps, red in kuimaze's."
    )
    generate: Generate | None = None
    effort: float = Field(1.0, ge=1, description="Multiplies the work spent on finding that maze.")
    world: str | None = Field(
        None,
        description='A textbook world, a Gymnasium id, or "file.py:function".',
    )
    options: dict[str, Any] = Field({}, description="Arguments for a Gymnasium id or a function.")
    states: StateForm | None = Field(
        None, description="How students see a grid's states. In x-y, y counts from the bottom."
    )
    actions: tuple[str, ...] | None = Field(
        None, description="Names for the actions; in a maze, for up, right, down and left."
    )
    exits: bool = Field(False, description="In a goal or a danger, the only action is `exit`.")
    slip: Slip | None = None
    rewards: Rewards | None = None
    cell_rewards: tuple[CellReward, ...] = ()
    discount: float = Field(1.0, gt=0, le=1, description="Of the returns that are scored.")
    horizon: int | None = Field(None, ge=1, le=1_000_000, description="Steps that are scored.")
    parameters: dict[str, Any] = Field({}, description="Overrides the assignment's.")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        sources = [key for key in ("layout", "file", "generate", "world") if self._has(key)]
        if len(sources) > 1:
            raise ValueError(f"give only one of {' and '.join(sources)}")
        for key in ("slip", "rewards", "cell_rewards"):
            if self._has(key) and self.world:
                raise ValueError(f"{key} does not apply to a world")
        if self.exits and self.world:
            raise ValueError("exits does not apply to a world")
        if self.cell_rewards and self.generate:
            raise ValueError("cell_rewards does not apply to a generated maze")
        if self.options and not self.world:
            raise ValueError("options applies only to a world")
        return self

    @property
    def worth(self) -> float:
        """The points that it gives."""
        return float(self.hidden) if self.points is None else self.points

    @property
    def labels(self) -> Labels | None:
        labels = Labels(self.states, self.actions, self.exits)
        return None if labels == Labels() else labels

    def _has(self, key: str) -> bool:
        return getattr(self, key) not in (None, ())


class PartTable(Settings):
    """One piece of the homework. It takes an `algorithm` or a ready-made `interface`."""

    name: str = Field(
        pattern=r"^[A-Za-z][\w-]*$",
        max_length=64,
        description="adapter.py has a function of this name.",
    )
    title: str = Field("", description="Its heading on the pages; by default its name.")
    file: str | None = Field(
        None, description="What students hand in. A notebook of the same name is accepted too."
    )
    algorithm: str | None = Field(None, description='A name, or a class such as "rules.py:Mine".')
    interface: str | None = Field(None, description="A ready-made one, which needs no adapter.")
    points: float | None = Field(None, ge=0, description="Its total, shared among its cases.")
    weights: dict[str, Annotated[float, Field(ge=0)]] = Field(
        {}, description="The relative weight of each of its checks."
    )
    parameters: dict[str, Any] = Field({}, description="The algorithm's, and any of your own.")
    schedules: dict[Literal["alpha", "epsilon"], str] = Field(
        {}, description='A formula of episode, step, visits and the parameters; or "free".'
    )
    initial_value: float | Literal["free"] = Field(0.0, description="What the table starts at.")
    variants: dict[str, str | bool] = Field(
        {}, description="Chooses among the forms that textbooks allow; by default all are right."
    )

    @field_validator("file")
    @classmethod
    def _as_script(cls, file: str | None) -> str | None:
        if file is not None and not re.fullmatch(r"(\w+/)*\w[\w .,+()-]*\.(py|ipynb)", file):
            raise ValueError(
                'give a Python file or a notebook, such as "homework.py", "Lab 2.ipynb" or, '
                'in a package, "course/agents.py"'
            )
        return file and re.sub(r"\.ipynb$", ".py", file)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (self.algorithm is None) == (self.interface is None):
            raise ValueError("give either an algorithm or a ready-made interface")
        if self.algorithm and not self.file:
            raise ValueError('give the file that students hand in, such as file = "homework.py"')
        for key in ("schedules", "initial_value", "variants"):
            if self.interface and getattr(self, key):
                raise ValueError(f"{key} applies only to a part with an algorithm")
        return self

    @property
    def own_file(self) -> str | None:
        """The file that holds its algorithm, if that is the instructor's own."""
        return (self.algorithm or "").rpartition(":")[0] or None


class OwnCheck(Settings):
    """A check that the instructor wrote in Python."""

    name: str = Field(pattern=r"^[A-Za-z]\w*$", description="A function of (case, record).")
    file: str = Field("checks.py", description="Where it is defined, relative to this file.")
    weight: float = Field(ge=0, description="Relative to the other checks; 0 only advises.")
    message: str = Field(min_length=1, description="What a student who falls short is told.")
    parts: tuple[str, ...] | None = Field(
        None, description="The parts that use it; by default all."
    )


class Feedback(Settings):
    show: Literal["cause", "lines", "fix"] = Field(
        "lines", description="How much students see of a bug. Staff see everything."
    )


class FollowThrough(Settings):
    """Score a program as it is once its small slips are fixed."""

    deduction: float = Field(ge=0, le=1, description="The share of the score that an edit costs.")
    max_edits: int = Field(2, ge=1, le=3, description="A part that needs more gains nothing.")


class Config(Settings):
    """An assignment for maze-grader."""

    format: Literal[1] = Field(1, description="The version of this file's format.")
    title: str
    interface: str | None = Field(None, description="A ready-made one, in place of any parts.")
    summary: str = Field("", description="One line for `grader list`.")
    order: int = Field(0, description="Its place in `grader list`.")
    clock: Literal["steps", "real"] = Field("steps", description="The time that agents see.")
    imports: tuple[Annotated[str, Field(pattern=r"^\w+(\.\w+)*$")], ...] = Field(
        (), description="Modules allowed besides the standard library, numpy and the interface's."
    )
    manual_points: float = Field(0, ge=0, description="The most that staff can award by hand.")
    limits: Limits = Field(default_factory=Limits)
    scoring: Scoring = Field(default_factory=Scoring)
    check: tuple[OwnCheck, ...] = ()
    feedback: Feedback = Field(default_factory=Feedback)
    follow_through: FollowThrough | None = None
    deadline: Deadline | None = None
    parameters: dict[str, Any] = Field({}, description="The interface's, for every case.")
    part: tuple[PartTable, ...] = Field((), max_length=50)
    maze: tuple[MazeTable, ...] = Field(min_length=1, max_length=200)

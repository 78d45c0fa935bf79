"""What one attempt at one case leaves behind. Scores and pages are made from records alone.

Fields marked *private* can carry what the agent saw, so for a hidden case they reach staff only.
"""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

RUN_FORMAT = 2
"""Part of every stored record's key. Raise it only when a run's behaviour or measures change."""

FailureStatus = Literal["error", "timeout", "memory", "invalid", "grader_error"]


class Frozen(BaseModel):
    """Immutable data whose schema is built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")

    def but(self, **changes: Any) -> Self:
        """A copy with other values for these fields."""
        return self.model_copy(update=changes)


class Line(Frozen):
    """A line of a submission. In a notebook, `line` counts from the top of its `cell`."""

    file: str
    line: int
    cell: int | None = None

    @property
    def place(self) -> str:
        """Such as "agent.py, line 7" or "homework.ipynb, cell 4, line 7"."""
        cell = "" if self.cell is None else f", cell {self.cell}"
        return f"{self.file}{cell}, line {self.line}"


class Frame(Frozen):
    """A line that exists in the submission, with its neighbours from `first_line` on.

    In a notebook, lines count from the top of their `cell`.
    """

    file: str
    line: int
    first_line: int
    source: tuple[str, ...]
    cell: int | None = None

    @property
    def location(self) -> Line:
        return Line(file=self.file, line=self.line, cell=self.cell)

    @property
    def place(self) -> str:
        return self.location.place


class Failure(Frozen):
    """Why a run gave no usable answer."""

    status: FailureStatus
    reason: str
    hint: str = ""
    frames: tuple[Frame, ...] = ()
    """Outermost first. All but the last are private."""
    text: str = ""
    """Private: the exception's own words."""
    is_absent: bool = False
    """Whether nothing ran, because the part's file, function or class was not handed in."""
    adapter_line: int = 0
    """Private: the line of the instructor's adapter, if the exception was raised there."""


class Grid(Frozen):
    """A maze as pictures need it: its rows, and the (row, column) of each state."""

    layout: tuple[str, ...]
    cells: tuple[tuple[int, int], ...]


class WorkedStep(Frozen):
    """One wrong update, with all that it takes to work it by hand."""

    public: bool
    """Whether its run was public, so that it may be shown for a hidden case too."""
    run: str
    """Such as "a small test maze, with alpha 0.29 and gamma 0.79"."""
    grid: Grid | None
    episode: int
    step: int
    """Both count from 1."""
    state: int
    action: str
    reward: float
    next_state: int
    next_action: str = ""
    terminated: bool = False
    truncated: bool = False
    formula: str
    """The textbook's update, such as "Q(s, a) + alpha * (r + gamma * max Q(s', a') - Q(s, a))"."""
    working: str
    """The same with this step's numbers. Both are empty for an algorithm that has no formula."""
    expected: float
    theirs: float
    note: str = ""


class TrainingStep(Frozen):
    """One step, and the (state, column, new value) of each entry that it changed in each table."""

    episode: int
    step: int
    """Within its episode. Both count from 1."""
    planned: bool = False
    """Whether it is a remembered step that Dyna-Q repeats after the real one."""
    state: int
    action: int
    reward: float
    next_state: int
    right: tuple[tuple[int, int, float], ...]
    theirs: tuple[tuple[int, int, float], ...]


class Training(Frozen):
    """The first steps of a public run, with the student's table beside the right one."""

    run: str
    grid: Grid
    action_names: tuple[str, ...]
    columns: int
    """Of the tables: one for each action, or a single one for state values."""
    initial_value: float
    steps: tuple[TrainingStep, ...]
    first_wrong: int | None
    """An index into `steps`; None if the tables agree throughout."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers are sent it as JSON, which is several times quicker than its many models."""
        return type(self).model_validate_json, (self.model_dump_json(),)


class Finding(Frozen):
    """One diagnosed cause. `message` and `hint` hold no cell, and no value that the agent chose."""

    code: str
    message: str = ""
    hint: str = ""
    wording: str = ""
    """The key of a known mistake. Its sentences are then not stored, but added when it is shown."""
    facts: dict[str, float | int | str] = {}
    """Private: the numbers and names that its `detail` is made from."""
    subject: str = ""
    """What it is about, where a case has several answers: "Policy iteration", for example."""
    check: str = ""
    """The check that it explains, if it explains only one."""
    lines: tuple[Line, ...] = ()
    """The lines to change. They are found on public runs only."""
    lines_are_guessed: bool = False
    """Whether they are only the likeliest ones, because no fix was found."""
    about_lines: str = ""
    """What is wrong at `lines`, in the student's own names. It is shown only where they are."""
    step: WorkedStep | None = None
    """Private unless it says that it is public."""
    detail: str = ""
    """Private: a sentence with the particulars, such as the value of gamma that was used."""
    evidence: tuple[tuple[str, str], ...] = ()
    """Private: a worked step, as (label, value) rows."""
    staff_only: bool = False

    def with_lines_of(self, other: "Finding | None") -> "Finding":
        """With the other's lines in place of its own, or with none."""
        source, names = other or Finding(code=""), ("lines", "lines_are_guessed", "about_lines")
        return self.but(**{name: getattr(source, name) for name in names})


class Record(Frozen):
    """Measurements, with no points in them: weights and thresholds apply later."""

    failure: Failure | None = None
    loaded: bool = True
    """False when no other case is worth trying: the import failed, the host did, or the code
    hung without reading anything of the case."""
    steps: int = 0
    cpu_seconds: float = 0.0
    may_vary: bool = False
    """The run leant on real time, so another machine or load may give another result."""
    quality: float | None = None
    measures: dict[str, float] = {}
    """Whatever else the interface scores from."""
    findings: tuple[Finding, ...] = ()
    output: str = ""
    """Private: the head and tail of what was printed."""
    data: dict[str, Any] = {}
    """Private: what the interface draws its figures from."""
    training: Training | None = None
    """Kept for public cases only."""

    def stored(self) -> str:
        """As JSON, without the sentences of known mistakes."""
        blank = {"message": "", "hint": ""}
        bare = tuple(one.but(**blank) if one.wording else one for one in self.findings)
        return self.but(findings=bare).model_dump_json()

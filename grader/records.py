"""What one attempt at one case leaves behind. Scores and pages are made from records alone.

Fields marked *private* can carry what the agent saw, so for a hidden case they reach staff only.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

RUN_FORMAT = 1
"""Part of every stored record's key. Raise it only when a run's behaviour or measures change."""

FailureStatus = Literal["error", "timeout", "memory", "invalid", "grader_error"]


class Frozen(BaseModel):
    """Immutable data whose schema is built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")


class Frame(Frozen):
    """A line that exists in the submission, with its neighbours from `first_line` on."""

    file: str
    line: int
    first_line: int
    source: tuple[str, ...]


class Failure(Frozen):
    """Why a run gave no usable answer."""

    status: FailureStatus
    reason: str
    hint: str = ""
    frames: tuple[Frame, ...] = ()
    """Outermost first. All but the last are private."""
    text: str = ""
    """Private: the exception's own words."""


class Finding(Frozen):
    """One diagnosed cause. `message` and `hint` hold no cell, and no value that the agent chose."""

    code: str
    message: str
    hint: str = ""
    detail: str = ""
    """Private: a sentence with the particulars, such as the value of gamma that was used."""
    evidence: tuple[tuple[str, str], ...] = ()
    """Private: a worked step, as (label, value) rows."""
    staff_only: bool = False


class Record(Frozen):
    """Measurements, with no points in them: weights and thresholds apply later."""

    failure: Failure | None = None
    loaded: bool = True
    """False when no other case is worth trying: the import failed, or the host did."""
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

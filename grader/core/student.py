"""Who handed a submission in."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Member:
    """One person. `lms_id` is the learning system's number, `login` the school's name for them."""

    name: str = ""
    email: str = ""
    lms_id: str = ""
    login: str = ""


@dataclass(frozen=True)
class Student:
    """The author of one submission: a person, or a group if it has `members`.

    `id` is unique in the class and safe as a file name. `submitted_at` is naive where the
    system gives no zone. `late` is the system's own flag; a deadline is judged from the time.
    """

    id: str
    name: str = ""
    email: str = ""
    system: str = ""
    lms_id: str = ""
    login: str = ""
    members: tuple[Member, ...] = ()
    submitted_at: datetime | None = None
    late: bool = False

    @property
    def people(self) -> tuple[Member, ...]:
        """Everyone who gets this submission's grade."""
        return self.members or (Member(self.name, self.email, self.lms_id, self.login),)


@dataclass(frozen=True)
class LeftOut:
    """An entry of the hand-in folder that was not graded. `reason` reads on from "because"."""

    name: str
    reason: str

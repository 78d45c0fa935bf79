"""One student's submission, found but not yet read."""

from dataclasses import dataclass

from grader.core.student import Student
from grader.intake.expected import Expected
from grader.intake.files import Files
from grader.intake.submission import take_in
from grader.intake.tree import Node


@dataclass(frozen=True)
class Handin:
    """May share an open archive with its class: load it from any thread, but in this process."""

    student: Student
    source: Node
    expected: Expected

    def load(self) -> Files:
        """Read the files. A `Refusal` or a `HostError` concerns this student alone."""
        return take_in(self.source, self.expected)

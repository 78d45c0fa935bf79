"""From the known mistakes that fit an answer to one finding. A wrong name is worse than none."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.records import Finding

Evidence = tuple[tuple[str, str], ...]

SEVERAL = "several-possible-mistakes"
UNKNOWN = "unknown-mistake"


@dataclass(frozen=True)
class Mistake:
    """What a student is told, on hidden cases too. A catalogue adds how to replay it."""

    code: str
    message: str
    """One sentence on what the code does."""
    hint: str
    """Where to look, without giving the code away."""

    def found(self, detail: str = "", evidence: Evidence = ()) -> Finding:
        return Finding(
            code=self.code, message=self.message, hint=self.hint, detail=detail, evidence=evidence
        )


def name(matches: Iterable[Finding], subject: str, evidence: Evidence = ()) -> Finding:
    """The one finding for a wrong answer, given `Mistake.found` for each mistake that fits it.

    `subject` is what was wrong, such as "The table". `evidence` is the first wrong step, shown
    unless a lone match brings its own. Matches that share a code count as one: the first.
    """
    distinct: dict[str, Finding] = {}
    for match in matches:
        distinct.setdefault(match.code, match)
    if not distinct:
        return _unknown(subject, evidence)
    if len(distinct) > 1:
        return _several(list(distinct.values()), subject, evidence)
    (only,) = distinct.values()
    return only.model_copy(update={"evidence": only.evidence or evidence})


def _unknown(subject: str, evidence: Evidence) -> Finding:
    return Finding(
        code=UNKNOWN,
        message=f"{subject} is not what the algorithm gives, and no known mistake matches.",
        hint="On a public case, work the first wrong step by hand and compare it with your code.",
        evidence=evidence,
    )


def _several(matches: list[Finding], subject: str, evidence: Evidence) -> Finding:
    codes = ", ".join(match.code for match in matches)
    return Finding(
        code=SEVERAL,
        message=f"{subject} is not what the algorithm gives. Several mistakes fit it: {codes}.",
        hint="Check each possibility. " + " ".join(match.message for match in matches),
        evidence=evidence,
    )

"""From the known mistakes that fit an answer to one finding. A wrong name is worse than none.

A stored finding holds the key of its mistake and what was measured. Its sentences are added when
it is shown, so better wording reaches old runs without making them again.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from grader.core.records import Finding

Evidence = tuple[tuple[str, str], ...]
RUN = "Run"
"""The label of a row of evidence that says which run it is from, if that may not be the case's."""

SEVERAL = "several-possible-mistakes"
UNKNOWN = "unknown-mistake"
FAULTY_LINE = "faulty-line"
"""A fault that has lines but no name, such as the cause of a crash."""

_BY_KEY: dict[str, "Mistake"] = {}


@dataclass(frozen=True)
class Mistake:
    """What a student is told, on hidden cases too. Define each at the top level of a module."""

    code: str
    message: str
    """One sentence on what the code does."""
    hint: str
    """Where to look, without giving the code away."""
    detail: str = ""
    """A format string over the facts that `found` is given."""
    context: str = ""
    """Tells apart the wordings of one code for different kinds of task."""

    def __post_init__(self) -> None:
        if _BY_KEY.setdefault(self.key, self) != self:
            raise ValueError(f"{self.key} is worded twice; give one of the two a context")

    @property
    def key(self) -> str:
        return f"{self.code}/{self.context}" if self.context else self.code

    def reworded(self, context: str, **words: str) -> Self:
        return replace(self, context=context, **words)

    def found(self, detail: str = "", evidence: Evidence = (), **facts: float | str) -> Finding:
        measured = Finding(
            code=self.code, wording=self.key, facts=facts, detail=detail, evidence=evidence
        )
        return worded(measured)


def worded(finding: Finding) -> Finding:
    """The finding, with today's sentences for its mistake."""
    if finding.wording == SEVERAL:
        keys = str(finding.facts["possible"]).split()
        possible = " ".join(_BY_KEY[key].message for key in keys if key in _BY_KEY)
        hint = f"Check your code for each of these. {possible}"
        return finding.but(message=_SEVERAL.message, hint=hint)
    if (mistake := _BY_KEY.get(finding.wording)) is None:
        return finding
    words = {"message": mistake.message, "hint": mistake.hint}
    if mistake.detail and finding.facts:
        words["detail"] = mistake.detail.format_map(finding.facts)
    return finding.but(**words)


UNNAMED = Mistake(
    UNKNOWN,
    "What your code returns is not what the algorithm gives.",
    "Work the example by hand, and compare each number with what your code computes.",
)
_SEVERAL = Mistake(
    SEVERAL, "What your code returns is wrong, and more than one mistake would explain it.", ""
)


def name(
    matches: Iterable[Finding], evidence: Evidence = (), unknown: Mistake = UNNAMED
) -> Finding:
    """The one finding for a wrong answer, given `Mistake.found` for each mistake that fits it.

    `evidence` is the first wrong step, shown unless a lone match brings its own. Matches that
    share a code count as one: the first.
    """
    distinct: dict[str, Finding] = {}
    for match in matches:
        distinct.setdefault(match.code, match)
    if not distinct:
        return unknown.found(evidence=evidence)
    if len(distinct) > 1:
        keys = " ".join(match.wording for match in distinct.values())
        return _SEVERAL.found(evidence=evidence, possible=keys)
    (only,) = distinct.values()
    return only.but(evidence=only.evidence or evidence)

"""Why a submission lost points: each cause once, with its share of the loss."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.core.phrases import joined
from grader.core.records import Failure, Finding
from grader.core.rounding import apportioned
from grader.findings.naming import FAULTY_LINE, RUN, SEVERAL, UNKNOWN
from grader.grading.disclosure import CaseView, PartView, View
from grader.reports import words

UNEXPLAINED = "unexplained"
VAGUE = (UNKNOWN, SEVERAL, FAULTY_LINE, UNEXPLAINED)


@dataclass(eq=False)
class Cause:
    """One failure or finding, with every case that showed it. The particulars are the first's."""

    finding: Finding
    failure: Failure | None = None
    cases: list[CaseView] = field(default_factory=list)
    lost: float = 0.0
    """The causes of a submission share all the points that its cases lost."""
    symptoms: list[Finding] = field(default_factory=list)
    """The other ways in which it showed, on other cases."""

    @property
    def message(self) -> str:
        return self.finding.message

    @property
    def headline(self) -> str:
        """Where the mistake has no name, what is said of its lines tells more than the message."""
        is_vague = self.finding.code in VAGUE and not self.guess
        return (is_vague and self.finding.about_lines) or self.message

    @property
    def about_lines(self) -> str:
        """Empty if the headline says it, or if it is a guess."""
        about = self.finding.about_lines
        return "" if about in (self.headline, self.guess) else about

    @property
    def guess(self) -> str:
        """What is said of lines that are only the likeliest. It comes after all that is certain."""
        return self.finding.about_lines if self.finding.lines_are_guessed else ""

    @property
    def is_advice(self) -> bool:
        """Whether it is a flag for staff, or every case that showed it passed all the same."""
        return self.finding.staff_only or not any(case.falls_short for case in self.cases)

    @property
    def is_fault(self) -> bool:
        return self.cases[0].result.status == "grader_error"

    @property
    def error(self) -> str:
        """The exception's own words."""
        return self.failure.text if self.failure else ""

    def add(self, case: CaseView, lost: float) -> None:
        self.lost += lost
        if case not in self.cases:
            self.cases.append(case)


def causes(view: View) -> list[Cause]:
    """A fault of the grader comes first, then the costliest, and advice last."""
    merged: dict[object, Cause] = {}
    for part in view.parts:
        for key, cause in _causes_in(part).items():
            if (first := merged.setdefault(_across_parts(key, part, cause), cause)) is not cause:
                first.cases += cause.cases
                first.lost += cause.lost
    found = sorted(merged.values(), key=lambda one: (not one.is_fault, one.is_advice, -one.lost))
    for cause, lost in zip(
        found, apportioned([one.lost for one in found], _lost(view)), strict=True
    ):
        cause.lost = lost
    _list_lines_once(found)
    return found


def where(view: View, cause: Cause) -> str:
    """A sentence on the cases that showed a cause."""
    parts = [part for part in view.parts if any(case in cause.cases for case in part.cases)]
    ran = [case for part in parts for case in part.cases if case.result.status != "skipped"]
    if 1 < len(cause.cases) == len(ran) and len(parts) in (1, len(view.parts)):
        is_all = len(parts) == len(view.parts)
        return "This affects every case." if is_all else "This affects every case of this part."
    names = list(dict.fromkeys(case.result.name for case in cause.cases))
    return f"This affects the {'case' if len(names) == 1 else 'cases'} {joined(names, 6)}."


def shown_from(cause: Cause, has_picture: bool) -> str:
    """A sentence on where the picture and the numbers are from, unless they say so themselves."""
    labels = [label for label, _ in cause.finding.evidence]
    what = "example" if labels and RUN not in labels else "picture" if has_picture else ""
    return what and f"The {what} is from the case {cause.cases[0].result.name}."


def about(cause: Cause) -> str:
    """The parts that it is in, and the piece of work where a case asks for several."""
    parts = dict.fromkeys(case.part.title for case in cause.cases if case.part.name)
    code = cause.finding.code
    subjects = {f.subject: 0 for c in cause.cases for f in c.result.findings if f.code == code}
    named = (joined([name for name in names if name]) for names in (parts, subjects))
    return ": ".join(filter(None, named))


def _list_lines_once(found: list[Cause]) -> None:
    """Where no fix was found, every finding of a part has the same likeliest lines."""
    listed = set()
    for cause in found:
        told = cause.finding.lines, cause.finding.about_lines
        if told in listed and not cause.failure:
            cause.finding = cause.finding.with_lines_of(None)
        listed.add(told)


def _lost(view: View) -> float | None:
    scored = [part.max_points - part.points for part in view.parts if part.points is not None]
    return sum(scored) if len(scored) == len(view.parts) else None


def _across_parts(key: object, part: PartView, cause: Cause) -> object:
    """Parts can share code, and so a bug."""
    if cause.failure and (cause.failure.frames or cause.failure.status == "grader_error"):
        return cause.failure.reason
    return key, cause.failure or cause.finding.lines or part.part.name


def _causes_in(part: PartView) -> dict[object, Cause]:
    """A public case that fell short tells the most, so it gives the words."""
    found: dict[object, Cause] = {}
    for case in sorted(part.cases, key=lambda one: (not one.falls_short, one.result.hidden)):
        points = case.result.points
        lost = 0.0 if points is None else case.result.max_points - points
        if failure := case.failure:
            # A limit stops one endless loop on a different line each time.
            key = failure.hint if failure.status in ("timeout", "memory") else failure.reason
            told = Finding(code=failure.status, message=failure.reason, hint=failure.hint)
            told = told.with_lines_of(_at_failure(case))
            found.setdefault((failure.status, key), Cause(told, failure)).add(case, lost)
        for finding, share in _shares(case):
            found.setdefault(finding.code, Cause(finding)).add(case, share * lost)
    return _without_repeats(found)


def _at_failure(case: CaseView) -> Finding | None:
    """The finding that has the lines to change for the case's failure, and no other bug's."""
    frames = case.failure.frames if case.failure else ()
    stopped_at = {one.location for one in frames[-1:]}
    pointing = (one for one in case.result.findings if case.failure and one.lines)
    return next((f for f in pointing if f.code in VAGUE or stopped_at & set(f.lines)), None)


def _without_repeats(found: dict[object, Cause]) -> dict[object, Cause]:
    """One bug can show in another way on another case, or go without a name there."""
    kept: dict[object, Cause] = {}
    for key, cause in sorted(found.items(), key=lambda item: item[1].finding.code in VAGUE):
        if first := next((one for one in kept.values() if _is_same_bug(one, cause)), None):
            first.cases += [case for case in cause.cases if case not in first.cases]
            first.lost += cause.lost
            first.symptoms += [] if cause.finding.code in VAGUE else [cause.finding]
        else:
            kept[key] = cause
    return kept


def _is_same_bug(first: Cause, other: Cause) -> bool:
    """Whether no run showed both, and nothing else tells them apart."""
    if any(one.failure or one.is_advice for one in (first, other)):
        return False
    if any(case.record and case in first.cases for case in other.cases):
        return False
    ours, theirs = first.finding, other.finding
    if theirs.code in VAGUE and not theirs.check and not theirs.lines:
        return True
    is_located = bool(theirs.lines or theirs.step) and theirs.lines != ours.lines
    return (ours.check, ours.subject) == (theirs.check, theirs.subject) and not is_located


def _shares(case: CaseView) -> Iterator[tuple[Finding, float]]:
    """Each finding of a case, with its share of the points that the case lost."""
    findings = [one for one in case.result.findings if one is not _at_failure(case)]
    blamed = [one for one in findings if not (one.staff_only or case.failure)]
    if case.falls_short and not (blamed or case.failure):
        blamed = [_shortfall(case)]
        findings += blamed
    losses = _losses(case)
    owed = [0.0] * len(findings)
    for check, loss in losses.items():
        owing = [f for f in blamed if f.check == check] or [f for f in blamed if not f.check]
        for finding in (owing := owing or blamed):
            owed[findings.index(finding)] += loss / len(owing) / sum(losses.values())
    return zip(findings, owed, strict=True)


def _losses(case: CaseView) -> dict[str, float]:
    """What each check lost, in shares of the case. Where the checks are hidden, their weights."""
    credit = {check.name: check.credit for check in case.result.checks}
    losses = {name: one * (1 - credit.get(name, 0.0)) for name, one in case.part.weights.items()}
    return {name: loss for name, loss in losses.items() if loss > 0}


def _shortfall(case: CaseView) -> Finding:
    """What can still be said when no mistake was recognised."""
    if case.case is None:
        return Finding(
            code=UNEXPLAINED,
            message="Your code ran to the end on a hidden case, but did not earn all its points.",
            hint="Look for something that suits only some cases, such as a fixed size, a fixed "
            "number of episodes, or a parameter that you wrote in as a number.",
        )
    failed = list(_losses(case))
    checks = f"the {joined(failed)} {'check' if len(failed) == 1 else 'checks'}"
    return Finding(
        code=UNEXPLAINED,
        message=f"Your code ran to the end, but did not pass {checks}.",
        hint="Find the first place where your result differs from the right one, and work out by "
        "hand what your code does there.",
        detail=words.quality_sentence(case.result, case.part.scoring),
    )

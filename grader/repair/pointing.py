"""Puts the outcome of a search into the findings of a case."""

from collections.abc import Sequence
from functools import partial

from grader.core.records import Finding, Line
from grader.findings.naming import FAULTY_LINE, SEVERAL, UNKNOWN, Mistake, worded
from grader.intake.files import Files
from grader.repair import wording
from grader.repair.outcome import Change, Outcome
from grader.replay.choices import OTHER

MAX_LINES = 5
_VAGUE = (UNKNOWN, SEVERAL)
_OF_ANOTHER_STEP = {
    *("state-not-advanced", "action-not-advanced", "first-action", "chosen-twice", "no-reset"),
    *("no-next-action", "shadows", "current_state", "next_state", "next_action", "action"),
}
"""Kinds of edit, and roles that one asks for or moves, where an action belongs to another step."""

_UNNAMED = Mistake(
    FAULTY_LINE,
    "A line of your code has a mistake.",
    "Read your code beside the algorithm in the task, one line at a time.",
)


def pointed(
    findings: Sequence[Finding], outcome: Outcome, files: Files, *, failed: bool = False
) -> tuple[Finding, ...]:
    """The findings with their lines, and with those that another bug had hidden.

    `failed` is for a run that gave no answer.
    """
    own = [one for one in findings if not one.staff_only]
    flags = [one for one in findings if one.staff_only]
    if outcome.changes:
        own = _with_changes(own, outcome.changes, files, failed)
    elif outcome.suspects:
        lines = tuple(files.locate(*place) for place in outcome.suspects)
        about = wording.likeliest(lines, _has_several(files))
        guessed = (_at(one, lines, about) for one in own or [_UNNAMED.found()])
        own = [one.model_copy(update={"lines_are_guessed": True}) for one in guessed]
    return (*own, *flags)


def _with_changes(
    findings: list[Finding], changes: Sequence[Change], files: Files, failed: bool
) -> list[Finding]:
    if all(map(_is_of_another_step, changes)):
        findings = list(map(_not_about_epsilon, findings))
    by_code: dict[str, Finding] = {}
    explained: dict[str, list[Change]] = {}
    alone = {id(one): _alone(one, findings) for one in changes}
    # The faults together may look like one that none is alone. The fix removes it all the same, so
    # it is told only if its check would otherwise have no named mistake.
    named = {one.check for own in alone.values() for one in own if one.code not in _VAGUE}
    left = [one for one in findings if one.code not in _VAGUE and one.check not in named]
    for change in changes:
        own = alone[id(change)]
        is_named = any(one.code not in _VAGUE for one in own)
        fitting = [one for one in left if failed or one.check in (its.check for its in own)]
        for finding in own if is_named else fitting or own or [_UNNAMED.found()]:
            by_code.setdefault(finding.code, finding)
            explained.setdefault(finding.code, []).append(change)
    if not failed and FAULTY_LINE in explained and len(explained) > 1:
        # Nothing crashed, so an edit that explains no finding only prepares for another edit.
        for change in explained.pop(FAULTY_LINE):
            min(explained.values(), key=partial(_distance, change)).insert(0, change)
    by_code |= {one.code: one for one in findings if one.code in by_code}
    return [
        *(_explained(by_code[code], own, files) for code, own in explained.items()),
        *(_at(one, _lines(changes, files), "") for one in left if one.code not in explained),
    ]


def _distance(change: Change, others: Sequence[Change]) -> tuple[bool, int]:
    return min((one.file != change.file, abs(one.lines[0] - change.lines[0])) for one in others)


def _alone(change: Change, findings: list[Finding]) -> list[Finding]:
    found = findings if change.findings is None else map(worded, change.findings)
    found = map(_not_about_epsilon, found) if _is_of_another_step(change) else found
    return [one for one in found if not one.staff_only]


def _is_of_another_step(change: Change) -> bool:
    traits = change.kind, change.facts.get("wanted_role"), change.facts.get("moved")
    return not _OF_ANOTHER_STEP.isdisjoint(traits)


def _not_about_epsilon(finding: Finding) -> Finding:
    """Actions that were chosen for another step can look like a wrong epsilon, or a biased draw."""
    return OTHER.found().but(check=finding.check) if finding.check == "exploration" else finding


def _explained(finding: Finding, changes: Sequence[Change], files: Files) -> Finding:
    several = _has_several(files)
    first = [(one, files.locate(one.file, one.lines[0])) for one in changes if one.kind]
    entangled = [at for one, at in first if one.kind == "changed"]
    sentences = [
        wording.sentence(one.kind, one.facts, at, several)
        for one, at in first
        if one.kind != "changed"
    ]
    sentences += [wording.together(entangled, several)] if entangled else []
    return _at(finding, _lines(changes, files), " ".join(dict.fromkeys(sentences)))


def _lines(changes: Sequence[Change], files: Files) -> tuple[Line, ...]:
    """Each change's first line comes before any change's second."""
    places = ([*((one.file, line) for line in one.lines), *one.related] for one in changes)
    ranked = sorted(pair for own in places for pair in enumerate(own))
    kept = list(dict.fromkeys(place for _, place in ranked))[:MAX_LINES]
    return tuple(files.locate(*place) for place in sorted(kept))


def _at(finding: Finding, lines: tuple[Line, ...], about: str) -> Finding:
    return finding.model_copy(update={"lines": lines, "about_lines": about})


def _has_several(files: Files) -> bool:
    return sum(name.endswith(".py") for name in files.contents) > 1

"""What can be said of each edit of a proved fix.

That a fix passes does not show that each of its edits is at a mistake. Where an edit may only make
up for another line, or for another edit, its lines are shown and no cause is given.
"""

from collections.abc import Iterator, Mapping, Sequence

from grader.core.records import Finding
from grader.repair import patches
from grader.repair.judge import Judge
from grader.repair.outcome import Change, Hunk
from grader.repair.pointing import MAX_LINES
from grader.repair.program.edits import DELETIONS, MOVES, Edit, Place, Program
from grader.repair.search import is_guess, is_tangled
from grader.repair.wording import COARSE
from grader.sandbox.hurdles import Aspect

_SMALL_WORDS = 6
"""A small edit adds at most so many names, numbers and operators."""
_OTHER_LINES, _CLOSE = 2, 2


def changes(judge: Judge, fixed: Program, rivals: Mapping[Place, Place]) -> Iterator[Change]:
    """`rivals` has the other lines at which an edit would do as well."""
    hunks, entangled = list(patches.hunks(fixed)), _entangled(judge, fixed)
    told = [
        (number, program)
        for number, program in enumerate(fixed.history)
        # A line that is moved twice is one change.
        if not _is_undone(program, hunks)
        and (program.new_words() or not program.corrects_an_edit())
    ]
    for number, program in told:
        edit, group = fixed.edits[number], entangled if number in entangled else [number]
        kind, facts, related = _account(judge, program, rivals.get(program.place), fixed)
        if number in entangled or not _quotes_the_student(program, facts):
            kind, facts = "changed", {}
        is_all = len(told) == 1 or len(group) == len(fixed.edits)
        yield Change(
            file=edit.file,
            lines=tuple(program.blamed_lines()),
            related=tuple(related[:MAX_LINES]),
            kind="" if program.corrects_an_edit() else kind,
            facts=facts,
            is_small=not edit.is_written and program.new_words() <= _SMALL_WORDS,
            findings=None if is_all else _alone(judge, fixed, group),
        )


def _account(
    judge: Judge, edited: Program, rival: Place | None, fixed: Program
) -> tuple[str, dict[str, str], list[Place]]:
    """The kind of sentence for the last edit, its facts, and further lines to show with it."""
    edit, before = edited.edit, edited.before
    assert edit and before
    if not (edit.may_make_up or edit.kind in COARSE):
        return edit.kind, dict(edit.facts), []
    proposals = judge.survey(before, judge.standing(before))
    behind = sorted(proposals.behind(edited), key=proposals.unlikeliness)
    if edit.kind in COARSE or edit.is_written:
        return edit.kind, dict(edit.facts), behind
    may_hide_one = behind and (edit.is_detour or edit.kind == "extra")
    guessed = (one.place for one in fixed.history if one is not edited and _is_open(one.edits[-1]))
    is_one_of_two = not (proposals.has_support(edit) or {*behind}.isdisjoint(guessed))
    if proposals.is_backed(edit) and not (rival or may_hide_one or is_one_of_two):
        return edit.kind, dict(edit.facts), []
    others = [rival] if rival else behind[:_OTHER_LINES] + proposals.ahead(edited)[:_OTHER_LINES]
    kind = "moved" if edit.kind in MOVES else "somewhere" if others else "here"
    old = edit.facts.get("old", "")
    return kind if old else "changed", {"old": old}, others


def _is_open(edit: Edit) -> bool:
    """Whether it could make up for another line, and the trace does not call for it."""
    return edit.may_make_up and not edit.has_evidence


def _entangled(judge: Judge, fixed: Program) -> list[int]:
    """The edits that make sense only together."""
    edits, places = fixed.edits, [one.place for one in fixed.history]
    if len(edits) < 2:
        return []
    # A new update stands in for other code, which further edits may have had to remove.
    is_rewritten = any(one.kind in ("update", "rewritten") for one in edits)
    is_harmful = any(map(is_guess, edits)) and _does_harm(judge, fixed)

    def is_involved(number: int) -> bool:
        edit, (file, line) = edits[number], places[number]
        is_close = sum(one == file and abs(at - line) <= _CLOSE for one, at in places) > 1
        if is_rewritten and edit.kind in DELETIONS:
            return True
        return is_close or edit.is_written or _is_open(edit)

    is_doubtful = is_rewritten or is_harmful or is_tangled(fixed)
    found = set(filter(is_involved, range(len(edits)))) if is_doubtful else set()
    found |= _beside_a_written_piece(judge, fixed)
    # Two edits of one kind in one line are the halves of one correction.
    slips = [(place, edit.kind) for place, edit in zip(places, edits, strict=True)]
    found |= {number for number, one in enumerate(slips) if slips.count(one) > 1}
    return sorted(found) if len(found) > 1 else []


def _beside_a_written_piece(judge: Judge, fixed: Program) -> set[int]:
    """A piece that we wrote may not fit the student's other lines. An edit that serves the same
    check may then only make it fit."""
    coarse = [number for number, one in enumerate(fixed.edits) if one.kind in COARSE]
    rests = map(fixed.without, range(len(fixed.edits))) if coarse else ()
    aspects = [one and judge.standing(one).score.aspect for one in rests]
    served = {None, *(aspects[number] for number in coarse)}
    return {number for number, aspect in enumerate(aspects) if aspect in served}


def _does_harm(judge: Judge, fixed: Program) -> bool:
    """Whether some edits break the loop or the answer, which another edit then has to mend."""
    own = min(judge.standing(fixed.original).score.aspect, Aspect.UPDATE)
    rests = map(judge.standing, filter(None, map(fixed.without, range(len(fixed.edits)))))
    return any(one.level == 0 and one.score.aspect < own for one in rests)


def _quotes_the_student(edited: Program, facts: Mapping[str, str]) -> bool:
    """An edit may quote what an earlier edit wrote."""
    original = edited.original.texts[edited.place[0]].replace("`", "'")
    return "".join(facts.get("old", "").removesuffix("...").split()) in "".join(original.split())


def _is_undone(program: Program, changed: Sequence[Hunk]) -> bool:
    """Whether a later edit took back what this program's last edit did."""
    assert program.before and program.edit
    file = program.edit.file
    lines = [program.before.original_line(file, one.start) for one in program.edit.splices]
    own = (one for one in changed if one.file == file)
    return not any(one.start - 1 <= line <= one.end + 2 for one in own for line in lines)


def _alone(judge: Judge, fixed: Program, numbers: Sequence[int]) -> tuple[Finding, ...]:
    """Diagnose one fault with all the others fixed, so that none can hide it."""
    program = fixed.without_all(numbers)
    if fixed.history[numbers[0]].corrects_an_edit():  # That program is ours, not the student's.
        return ()
    if program is None or judge.standing(program).score.aspect <= Aspect.ANSWER:
        return ()
    blank = {"message": "", "hint": ""}
    findings = judge.measure(program).findings
    return tuple(one.model_copy(update=blank) if one.wording else one for one in findings)

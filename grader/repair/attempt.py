"""One search, for one part of one submission, from its files to what is stored."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from grader.core.records import Finding
from grader.intake.files import Files
from grader.repair import patches
from grader.repair.judge import Judge
from grader.repair.outcome import Change, Hunk, Outcome
from grader.repair.pointing import MAX_LINES
from grader.repair.program.edits import Edit, Program
from grader.repair.program.source import MAX_BYTES
from grader.repair.proposals import Proposals
from grader.repair.search import Search, is_tangled
from grader.sandbox.hurdles import Aspect

_COARSE, _BEHIND = ("piece", "update", "rewritten", "not-greedy", "not-epsilon-greedy"), 4
_SMALL_WORDS = 6
"""A small edit adds at most so many names, numbers and operators."""


def repair(judge: Judge, given: Collection[str]) -> Outcome:
    """`given` names the instructor's files, which are never edited."""
    start = Program(dict(_texts(judge.files, given)))
    search = Search(judge, start)
    fixed = search.fix()
    changes = _changes(judge, fixed) if fixed else ()
    suspects = [] if fixed else list(dict.fromkeys(_suspects(judge, search)))
    return Outcome(
        hunks=tuple(patches.hunks(fixed)) if fixed else (),
        changes=tuple(changes),
        suspects=tuple(suspects[:MAX_LINES]),
        candidates=judge.candidates,
        problem="".join(judge.problems[:1]),
    )


def _texts(files: Files, given: Collection[str]) -> Iterator[tuple[str, str]]:
    """The student's own Python files, the smallest first, for as long as there is room."""
    room = MAX_BYTES
    for name in sorted(files.contents, key=lambda name: (len(files.contents[name]), name)):
        if name.endswith(".py") and name not in given and len(files.contents[name]) <= room:
            try:
                yield name, patches.text_of(files, name)
            except (SyntaxError, UnicodeError):
                continue
            room -= len(files.contents[name])


def _changes(judge: Judge, fixed: Program) -> Iterator[Change]:
    changed = list(patches.hunks(fixed))
    told = [
        (number, program)
        for number, program in enumerate(fixed.history)
        # A line that is moved twice is one change.
        if not _is_undone(program, changed)
        and (program.new_words() or not program.corrects_an_edit())
    ]
    tangled = is_tangled(fixed)
    for number, program in told:
        edit, before = fixed.edits[number], program.before
        assert before
        lines, kind = program.blamed_lines(), edit.kind
        if edit.kind in _COARSE or (edit.cost > 1 and not edit.has_evidence):
            proposals = judge.survey(before, judge.standing(before))
            kind = kind if proposals.is_sure(edit) else "somewhere"
            lines += _behind(proposals, edit) if edit.kind in _COARSE else ()
        is_doubtful = tangled and not edit.has_evidence
        kind = "changed" if is_doubtful else kind
        yield Change(
            file=edit.file,
            lines=tuple(dict.fromkeys(lines)),
            kind="" if program.corrects_an_edit() else kind,
            facts={} if is_doubtful else dict(edit.facts),
            is_small=not edit.is_written and program.new_words() <= _SMALL_WORDS,
            findings=_alone(judge, fixed, number) if len(told) > 1 and not tangled else None,
        )


def _behind(proposals: Proposals, edit: Edit) -> list[int]:
    """What is written anew may stand in for a faulty function, or leave a faulty line unreached."""
    survey = proposals.survey
    text = survey.program.texts[edit.file]
    old = "".join(text[one.start : one.end] for one in edit.splices)
    called = [function for name, function in survey.functions.items() if f"{name}(" in old]
    own = [one.function for one in survey.sites if one.start in edit.blamed]
    functions = called + own * (edit.kind == "not-epsilon-greedy")
    sites = [
        one
        for one in proposals.likeliest()
        if one.function in functions and one.source.name == edit.file
    ]
    return [survey.program.original_line(edit.file, one.start) for one in sites[:_BEHIND]]


def _is_undone(program: Program, changed: Sequence[Hunk]) -> bool:
    """Whether a later edit took back what this program's last edit did."""
    assert program.before and program.edit
    file = program.edit.file
    lines = [program.before.original_line(file, one.start) for one in program.edit.splices]
    own = (one for one in changed if one.file == file)
    return not any(one.start - 1 <= line <= one.end + 2 for one in own for line in lines)


def _alone(judge: Judge, fixed: Program, number: int) -> tuple[Finding, ...]:
    """Diagnose one fault with all the others fixed, so that none can hide it."""
    program = fixed.without(number)
    if fixed.history[number].corrects_an_edit():  # That program is ours, and not the student's.
        return ()
    if program is None or judge.standing(program).score.aspect <= Aspect.ANSWER:
        return ()
    blank = {"message": "", "hint": ""}
    findings = judge.measure(program).findings
    return tuple(one.model_copy(update=blank) if one.wording else one for one in findings)


def _suspects(judge: Judge, search: Search) -> Iterator[tuple[str, int]]:
    """The lines of the edits that helped most, in turn with those nearest to what is wrong."""
    start, furthest = search.first, search.furthest
    if start.standing.is_right or judge.is_coarse:
        return
    helped = [
        (one.edit.file, one.blamed_lines()[0]) for one in furthest.program.history if one.edit
    ]
    nearest = (
        [
            (site.source.name, one.program.original_line(site.source.name, site.start))
            for site in judge.survey(one.program, one.standing).likeliest()
        ]
        for one in (start, furthest)
    )
    for places in itertools.zip_longest(helped[:2], *nearest):
        yield from filter(None, places)

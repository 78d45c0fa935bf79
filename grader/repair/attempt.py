"""One search, for one part of one submission, from its files to what is stored."""

from collections.abc import Collection, Iterator

from grader.core.records import Finding
from grader.intake.files import Files
from grader.repair import patches
from grader.repair.edits import Program
from grader.repair.judge import Judge
from grader.repair.outcome import Change, Outcome
from grader.repair.search import Search
from grader.repair.source import MAX_BYTES
from grader.sandbox.hurdles import Aspect

MAX_LINES_SHOWN = 5
_SMALL_WORDS = 6
"""A small edit adds at most so many names, numbers and operators."""


def repair(judge: Judge, given: Collection[str]) -> Outcome:
    """`given` names the instructor's files, which are never edited."""
    start = Program(dict(_texts(judge.files, given)))
    search = Search(judge, start)
    if fixed := search.fix():
        changes = tuple(_change(judge, fixed, number) for number in range(len(fixed.edits)))
        hunks = tuple(patches.hunks(fixed))
        return Outcome(hunks=hunks, changes=changes, candidates=judge.candidates)
    suspects = list(dict.fromkeys(_suspects(judge, search.furthest.program)))
    return Outcome(suspects=tuple(suspects[:MAX_LINES_SHOWN]), candidates=judge.candidates)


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


def _change(judge: Judge, fixed: Program, number: int) -> Change:
    edit, program = fixed.edits[number], fixed.history[number]
    return Change(
        file=edit.file,
        lines=tuple(program.blamed_lines()),
        kind=edit.kind,
        facts=dict(edit.facts),
        is_small=not edit.is_written and program.new_words() <= _SMALL_WORDS,
        findings=_alone(judge, fixed, number) if len(fixed.edits) > 1 else None,
    )


def _alone(judge: Judge, fixed: Program, number: int) -> tuple[Finding, ...]:
    """Diagnose one fault with all the others fixed, so that none can hide it."""
    program = fixed.without(number)
    if program is None or judge.standing(program).score.aspect <= Aspect.ANSWER:
        return ()
    blank = {"message": "", "hint": ""}
    findings = judge.measure(program).findings
    return tuple(one.model_copy(update=blank) if one.wording else one for one in findings)


def _suspects(judge: Judge, furthest: Program) -> Iterator[tuple[str, int]]:
    """The lines of the edits that helped, and then those nearest to what is still wrong."""
    for program, edit in zip(furthest.history, furthest.edits, strict=True):
        yield edit.file, program.blamed_lines()[0]
    for site in judge.survey(furthest, judge.standing(furthest)).likeliest():
        yield site.source.name, furthest.original_line(site.source.name, site.start)

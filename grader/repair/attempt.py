"""One search, for one part of one submission, from its files to what is stored."""

import itertools
from collections.abc import Collection, Iterator

from grader.intake.files import Files
from grader.repair import accounting, patches
from grader.repair.judge import Judge
from grader.repair.outcome import Outcome
from grader.repair.pointing import MAX_LINES
from grader.repair.polishing import Polisher
from grader.repair.program.edits import Program
from grader.repair.program.source import MAX_BYTES
from grader.repair.search import Search


def repair(judge: Judge, given: Collection[str]) -> Outcome:
    """`given` names the instructor's files, which are never edited."""
    start = Program(dict(_texts(judge.files, given)))
    polisher = Polisher(judge, standing := judge.begin(start))
    search = Search(judge, start, standing, polisher.finished)
    fixed = search.fix()
    changes = accounting.changes(judge, fixed, polisher.rivals) if fixed else ()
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


def _suspects(judge: Judge, search: Search) -> Iterator[tuple[str, int]]:
    """The lines of the edits that helped most, in turn with those nearest to what is wrong."""
    start, furthest = search.first, search.furthest
    if start.standing.is_right or judge.is_coarse:
        return
    helped = [one.place for one in furthest.program.history]
    nearest = (judge.survey(one.program, one.standing).likeliest() for one in (start, furthest))
    for places in itertools.zip_longest(helped[:2], *nearest):
        yield from filter(None, places)

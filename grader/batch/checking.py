"""What `check` runs to predict the grade: the public cases, and then practice cases."""

import contextlib
import json
from collections.abc import Iterator, Sequence

from pydantic import TypeAdapter, ValidationError

from grader.assignment import practice
from grader.assignment.cases import Cases, practice_tables
from grader.assignment.config import MazeTable
from grader.assignment.loading import Assignment
from grader.assignment.parts import Part
from grader.batch.single import Session
from grader.cases.case import Case
from grader.core.errors import UsageError, suggest
from grader.grading.disclosure import View
from grader.grading.scoring import ScoredCase

_USUAL_DRAWS = 2
"""Of each kind. A submission that passes a case only narrowly gets more."""
_MOST_STATES = 2000
"""Large mazes are slow to generate, so no new round begins once they add up to this."""
_NARROW = 0.5
"""A pass is narrow if its quality is within this share of the way from `full_at` to 1."""
_mazes: dict[str, str] = {}
"""The practice mazes so far. A notebook checks again and again in one process."""

DRAWN = "practice-mazes.json"
"""In an assignment's folder: practice mazes that were drawn ahead, as that takes seconds."""


def parts_named(assignment: Assignment, names: Sequence[str]) -> list[Part]:
    """All the parts if there are no names."""
    known = [part.name for part in assignment.parts if part.name]
    for name in names:
        if name not in known:
            advice = suggest(name, known) if known else "This assignment has no parts."
            raise UsageError(f"No part is named {name!r}. {advice}")
    return [part for part in assignment.parts if not names or part.name in names]


def cases_named(assignment: Assignment, names: Sequence[str], parts: Sequence[Part]) -> list[Case]:
    cases, chosen = Cases(assignment), dict[str, Case]()
    for name in names:
        found = [case for case in cases.all_named(name) if assignment.part_of(case) in parts]
        if not found:
            raise UsageError(f"The case {name!r} is not in the parts that you chose.")
        chosen |= {case.label: case for case in found}
    return list(chosen.values())


def kinds(assignment: Assignment, part: Part) -> list[MazeTable]:
    """The first practice table for each kind of the part's hidden cases."""
    tables = practice_tables(assignment)
    own = (tables[one.name] for one in reversed(part.mazes) if one.name in tables)
    return [*{table.model_dump_json(exclude={"name"}): table for table in own}.values()][::-1]


def check(
    session: Session, parts: Sequence[Part], *, practise: bool = True, also: Sequence[Case] = ()
) -> View:
    """The student's view of these parts, and of the further cases in `also`."""
    run = [case for part in parts for case in cases_run(session, part, practise=practise)]
    cases = list({case.label: case for case in (*run, *also)}.values())
    if not cases:
        problem = "there is no public or practice case to check, as its cases are all hidden."
        raise session.assignment.error("maze", problem)
    return session.view(cases)


def cases_run(session: Session, part: Part, *, practise: bool = True) -> list[Case]:
    """Runs the public cases. If they pass, runs practice cases until one of them does not."""
    made = Cases(session.assignment)
    public = [made.build(table, part) for table in part.mazes if not table.hidden]
    scored = list(session.examine(public).cases if public else ())
    if practise and not any(one.result.falls_short for one in scored):
        for case in _practice_cases(session.assignment, part, scored):
            first = [one.case for one in scored[:1]]  # The others share its probes.
            scored.append(session.examine([*first, case]).cases[-1])
            if scored[-1].result.falls_short:
                break
    return [one.case for one in scored]


def _practice_cases(assignment: Assignment, part: Part, scored: list[ScoredCase]) -> Iterator[Case]:
    """A draw of each kind, round after round, while the growing `scored` calls for more."""
    made = Cases(assignment, known=_mazes | _drawn(assignment))
    tables, public = kinds(assignment, part), len(scored)
    for draw in range(1, practice.MOST_DRAWS + 1):
        for table in list(tables):
            try:
                case = made.build(practice.redrawn(table, draw), part)
            except UsageError:  # No fair maze of this kind comes from a public seed.
                tables.remove(table)
            else:
                _mazes.update(made.generated)
                yield case
        states = sum(one.case.world.model.n_states for one in scored[public:] if one.case.source)
        usual = draw < _USUAL_DRAWS
        if states > _MOST_STATES or not (usual or any(_is_narrow(part, one) for one in scored)):
            return


def drawn_ahead(assignment: Assignment) -> bytes:
    """The content of `DRAWN`: the small practice mazes that a right solution's check needs."""
    made = Cases(assignment, known=_mazes | _drawn(assignment))
    for part in assignment.parts:
        for table in kinds(assignment, part):
            is_small = (
                table.generate and table.generate.height * table.generate.width <= _MOST_STATES
            )
            draws = practice.MOST_DRAWS if part.interface.passes_narrowly else _USUAL_DRAWS
            for draw in range(1, draws + 1) if is_small else ():
                with contextlib.suppress(UsageError):
                    made.build(practice.redrawn(table, draw), part)
    return json.dumps(made.generated, indent=1).encode() + b"\n"


def _drawn(assignment: Assignment) -> dict[str, str]:
    """Its keys hash a maze's settings, so an entry that is out of date is never used."""
    path = assignment.folder / DRAWN
    try:
        return TypeAdapter(dict[str, str]).validate_json(path.read_bytes()) if path.exists() else {}
    except ValidationError as error:
        raise UsageError(f"{path} is damaged. Delete it, and the mazes are drawn anew.") from error


def _is_narrow(part: Part, scored: ScoredCase) -> bool:
    """Whether luck could have failed it. Luck bears only on the kinds that get a second attempt."""
    result, full_at = scored.result, part.scoring.full_at
    near = result.quality is not None and result.quality < full_at + _NARROW * (1 - full_at)
    return part.interface.attempts > 1 and (near or result.attempts > 1)

"""Copies of an assignment that stand alone: a public one for students, and a whole one.

They are written from the parsed settings, so no comment and no unused file comes along.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

import tomli_w

from grader.assignment import loading, own_worlds
from grader.assignment.cases import Cases, practice_tables
from grader.assignment.config import MazeTable
from grader.assignment.loading import FILE, Assignment, shipped_names
from grader.authoring.folder_kind import STUDENTS_COPY
from grader.authoring.install import TOOLS
from grader.cases.case import NamedWorld
from grader.inside.wire import ADAPTER

_EXPLANATION = """\
# Editing this file changes nothing in your grade. A hidden table gives only the name and points
# of its case, and describes the practice case that stands in for it.

"""


def public_copy(assignment: Assignment) -> dict[str, bytes]:
    """Its public and practice cases run exactly as the assignment's do."""
    cases, practice = Cases(assignment), practice_tables(assignment)
    tables = [
        _stand_in(table, practice.get(table.name)) if table.hidden else _inlined(table, cases)
        for table in assignment.config.maze
    ]
    worlds = _own_worlds([table for table in assignment.config.maze if not table.hidden], cases)
    return _written(assignment, tables, f"{STUDENTS_COPY}\n{_EXPLANATION}") | worlds


def whole_copy(assignment: Assignment, cases: Cases) -> dict[str, bytes]:
    """With the hidden cases, but without the secret."""
    tables = [_inlined(table, cases) for table in assignment.config.maze]
    return _written(assignment, tables, "") | _own_worlds(assignment.config.maze, cases)


def with_local_commands(task: bytes) -> bytes:
    """A shipped task tells students to check against the shipped name, not their own copy."""
    names = "|".join(map(re.escape, shipped_names()))
    return re.sub(rf"grader check (?:{names}) ".encode(), b"grader check . ", task)


def _stand_in(table: MazeTable, practice: MazeTable | None) -> dict[str, Any]:
    known = {"name": table.name, "hidden": True, "points": table.worth} | _parts(table)
    if practice is None:
        return known | ({"void": True} if table.void else {})
    return _given(practice) | known


def _parts(table: MazeTable) -> dict[str, Any]:
    return {} if table.parts is None else {"parts": table.parts}


def _inlined(table: MazeTable, cases: Cases) -> dict[str, Any]:
    if table.void:
        return {
            "name": table.name,
            "hidden": table.hidden,
            "points": table.worth,
            "void": True,
        } | _parts(table)
    case = cases.build(table)  # Whatever would fail on the other machine fails here.
    if table.layout or table.file:
        drawn = {"layout": f"{case.maze}\n", "file": None, "goal_colour": None}
        table = table.model_copy(update=drawn)
    if path := _world_file(table):
        table = table.model_copy(update={"world": path, "options": None})
    return _given(table)


def _world_file(table: MazeTable) -> str | None:
    """A world of the instructor's own is copied as its table, without the code that made it."""
    if table.void or not own_worlds.file_of(table.world or ""):
        return None
    return f"{TOOLS}/worlds/{hashlib.sha256(table.name.encode()).hexdigest()[:12]}.json"


def _own_worlds(tables: Iterable[MazeTable], cases: Cases) -> dict[str, bytes]:
    sources = {path: cases.build(table).source for table in tables if (path := _world_file(table))}
    return {
        path: one.table.encode() for path, one in sources.items() if isinstance(one, NamedWorld)
    }


def _given(table: MazeTable) -> dict[str, Any]:
    given = table.model_dump(exclude_unset=True, exclude_none=True)
    return {key: value for key, value in given.items() if value not in ((), {})}


def _written(assignment: Assignment, tables: list[dict[str, Any]], top: str) -> dict[str, bytes]:
    config, files = assignment.config, {}
    settings = config.model_dump(exclude_unset=True, exclude_none=True, exclude={"maze", "order"})
    for check, table in zip(config.check, settings.get("check", ()), strict=True):
        table["file"] = f"{TOOLS}/checks/{check.name}.py"
        files[table["file"]] = (assignment.folder / check.file).read_bytes()
    for part, table in zip(config.part, settings.get("part", ()), strict=True):
        if part.own_file:  # Out of the students' way, as it spells out the rule that they write.
            name = f"{TOOLS}/algorithms/{part.name}.py"
            table["algorithm"] = table["algorithm"].replace(part.own_file, name, 1)
            files[name] = assignment.own_algorithms[part.own_file].text.encode()
    if assignment.adapter:
        files[ADAPTER] = assignment.adapter.text.encode()
    files |= {f"{loading.SUPPORT}/{name}": data for name, data in assignment.support.items()}
    text = tomli_w.dumps(settings | {"maze": tables}, multiline_strings=True)
    return {FILE: (top + text).encode(), **files}

"""The course's own class for one step, such as a namedtuple. Students may read its fields."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.authoring.inference.code import Code
from grader.authoring.inference.draft import Draft
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.solution import Module
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import parameters, walk
from grader.inside.effects import callee
from grader.repair.program.source import called

_VALUES = {name: name for name in ("state", "action", "reward", "next_state", "truncated")}
_VALUES |= {"terminated": "terminated", "done": "terminated"}


class Record(NamedTuple):
    name: str
    fields: list[str]
    module: Module


def of_a_step(subject: Subject) -> Record | None:
    """The one that its update is given, or else one with a step's fields that it does not make."""
    code, update = subject.code, subject.calls["update"]
    found = defined_in(code)
    given: list[ast.AST] = [one.annotation for one in update.args.args if one.annotation]
    for module in code.course:
        given += (one for call in module.index.calls.get(update.name, ()) for one in call.args)
    names = {one.id for one in walk(given) if isinstance(one, ast.Name)}
    names |= {one.attr for one in walk(given) if isinstance(one, ast.Attribute)}
    passed = (one for one in found if one.name in names and one.fields[2:])
    made = set(map(called, subject.nodes))
    fitting = (one for one in found if one.name not in made and _holds_a_step(one))
    return next(passed, None) or next(fitting, None)


def defined_in(code: Code) -> list[Record]:
    return [one for module in code.course for one in _in_module(module, code)]


def fields_of(record: Record) -> set[str | None]:
    return {role(name, STEP) for name in record.fields}


def made(record: Record, draft: Draft, values: dict[str, str]) -> list[str]:
    """The lines that set `transition`. `values` are any that the loop has besides the usual."""
    known, code = _VALUES | values, draft.subject.code
    fields = {name: known.get(role(name, STEP) or "") for name in record.fields}
    if not all(fields.values()) or record.module not in (code.module, *code.support):
        wanted = f"{record.name}({', '.join(record.fields)})"
        return [draft.open_line("transition", f"how a step becomes your `{wanted}`")]
    maker = f"student.{record.name}"
    if record.module is not code.module:
        dotted = record.module.name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        draft.body[:0] = [f"from {dotted} import {record.name}", ""]
        maker = record.name
    return [f"transition = {maker}({', '.join(f'{k}={v}' for k, v in fields.items())})"]


def _holds_a_step(record: Record) -> bool:
    return "reward" in fields_of(record) and bool({"state", "next_state"} & fields_of(record))


def _in_module(module: Module, code: Code) -> Iterator[Record]:
    for node in module.body:
        match node:
            case ast.Assign([ast.Name(name)], value) if fields := _listed(value):
                yield Record(name, fields, module)
            case ast.ClassDef(name, bases, body=body):
                made = code.methods(node).get("__init__")
                fields = [one.name for one in parameters(made)] if made else []
                declared = [callee(one.target) for one in body if isinstance(one, ast.AnnAssign)]
                inherited = [one for base in bases for one in _listed(base)]
                yield Record(name, fields or declared or inherited, module)


def _listed(value: ast.expr) -> list[str]:
    """The fields in a call of `namedtuple` or `NamedTuple`."""
    if not isinstance(value, ast.Call) or callee(value.func).lower() != "namedtuple":
        return []
    given = walk([*value.args[1:], *(k.value for k in value.keywords if k.arg == "field_names")])
    texts = (one.value for one in given if isinstance(one, ast.Constant))
    return " ".join(one for one in texts if isinstance(one, str)).replace(",", " ").split()

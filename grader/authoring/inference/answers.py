"""Where the solution's table, values or policy are to be found once it has run."""

import ast
import json
import re
from collections.abc import Iterator

from grader.authoring.inference import records
from grader.authoring.inference.arguments import Arguments
from grader.authoring.inference.roles import role, snake_case
from grader.authoring.inference.subjects import Subject, step_roles
from grader.authoring.inference.syntax import assigned, parameters, returned
from grader.inside.effects import callee

_TABLE_ROLES = ("table", "values")


def of_a_learner(arguments: Arguments, items: list[ast.expr]) -> str:
    """`items` are those of the tuple that the adapter has as `result`."""
    draft = arguments.draft
    named: list[tuple[str, bool]] = []
    for index, item in enumerate(items):
        place = f"result[{index}]" if items[1:] else "result"
        entries = list(_entries(draft.subject, item))
        named += [(place + way, bool(kinds & {*_TABLE_ROLES})) for way, kinds in entries]
        named.append((place, not entries and bool(_roles_in(item) & {*_TABLE_ROLES})))
    named += [(variable, True) for variable in dict.fromkeys(arguments.tables.values())]
    named += [(f"agent.{name}", role(name) in _TABLE_ROLES) for name in _changed(draft.subject)]
    likely = [place for place, is_likely in named if is_likely]
    getters = _getters(draft.subject, 2 - draft.evaluates) + _properties(draft.subject)
    options = [
        *(f"agent.{one.name}" for one in getters),
        *likely,
        *(place for place, is_likely in named if not is_likely),
    ]
    is_stored = _changed(draft.subject) and all(one.startswith("agent.") for one in likely)
    is_callable = "__call__" in draft.subject.code.methods(draft.subject.owner)
    if is_stored and not (draft.evaluates or is_callable):
        options.insert(len(getters), "agent")  # The grader finds the table under any name.
    if draft.algorithm == "double-q" and likely[1:]:
        options.insert(0, f"{likely[0]}, {likely[1]}")
    if not options:
        return draft.gap("table", "where the table of values is after training")
    draft.answer = arguments.choices.of("where the table is", options)
    draft.kept += [one for one in getters if draft.answer == f"agent.{one.name}"]
    return draft.answer


def of_a_planner(arguments: Arguments, items: list[ast.expr]) -> str:
    """The grader tells values from a policy, in either order."""
    subject = arguments.draft.subject
    stored = [name for name in subject.attributes if role(name) in (*_TABLE_ROLES, "policy")]
    stored.sort(key=lambda name: role(name) != "values")
    methods = [one.name for one in _getters(subject, 1)] + [one.name for one in _policies(subject)]
    entries = _entries(subject, items[0]) if len(items) == 1 else ()
    inside = [f"result{way}" for way, kinds in entries if kinds & {"values", "policy"}]
    options = [", ".join(inside[:2])] if inside else []
    options += ["result"] if items else []
    options += [", ".join(f"agent.{one}" for one in names) for names in (methods, stored) if names]
    options += arguments.tables.values()
    if len(items) == 1 and stored:
        options.insert(0, ", ".join(["result", *(f"agent.{name}" for name in stored[:2])]))
    if not options:
        return arguments.draft.gap("values", "where the values and the policy are after planning")
    arguments.draft.answer = arguments.choices.of("where the values are", options)
    return arguments.draft.answer


def _roles_in(item: ast.expr) -> set[str | None]:
    inside = (callee(one) for one in ast.walk(item) if isinstance(one, ast.expr))
    return {role(name) for name in inside if name}


def _entries(subject: Subject, item: ast.expr) -> Iterator[tuple[str, set[str | None]]]:
    """Of a dict or a record that is returned: how each is read, and what it sounds like."""
    if isinstance(item, ast.Name):
        pairs = assigned(ast.walk(subject.calls["run"]))
        item = next((value for target, value in pairs if callee(target) == item.id), item)
    match item:
        case ast.Dict(keys, values):
            for key, value in zip(keys, values, strict=True):
                if isinstance(key, ast.Constant) and isinstance(key.value, str):
                    yield f"[{json.dumps(key.value)}]", {role(key.value), role(callee(value))}
        case ast.Call(ast.Name(maker), values, keywords) if maker == "dict" or maker[0].isupper():
            names = (one.fields for one in records.defined_in(subject.code) if one.name == maker)
            given = dict(zip(next(names, ()), values, strict=False))
            for name, value in (
                given | {one.arg: one.value for one in keywords if one.arg}
            ).items():
                way = f'["{name}"]' if maker == "dict" else f".{name}"
                yield way, {role(name), role(callee(value))}


def _changed(subject: Subject) -> list[str]:
    """The attributes that may be tables."""
    indexed = {callee(one.value) for one in subject.nodes if isinstance(one, ast.Subscript)}
    return [name for name in subject.attributes if name in indexed or role(name) in _TABLE_ROLES]


def _getters(subject: Subject, count: int) -> list[ast.FunctionDef]:
    """Methods that give the value of a state, or of a state and an action."""
    fits = r"(get_?)?(q_?)?(val(ue)?)?" if count == 2 else r"(get_?)?(state_)?(v|value|utility)"
    return list(_methods(subject, fits, ["state", "action"][:count]))[:1]


def _properties(subject: Subject) -> list[ast.FunctionDef]:
    methods = subject.code.methods(subject.owner).values()
    found = (one for one in methods if "property" in map(callee, one.decorator_list))
    return [one for one in found if role(one.name) in _TABLE_ROLES]


def _policies(subject: Subject) -> list[ast.FunctionDef]:
    return list(_methods(subject, r"(get_?)?(best_|optimal_)?(policy|action)", ["state"]))[:1]


def _methods(subject: Subject, fits: str, takes: list[str]) -> Iterator[ast.FunctionDef]:
    methods = subject.code.methods(subject.owner).values()
    for method in sorted(methods, key=lambda one: "policy" not in one.name.lower()):
        is_named_so = re.fullmatch(fits, snake_case(method.name))
        if is_named_so and parameters(method) and step_roles(method) == takes and returned(method):
            yield method

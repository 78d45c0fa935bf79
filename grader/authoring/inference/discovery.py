"""Finds what may be a learner or a planner in a file. Trial runs show which of them are."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.authoring.inference import roles
from grader.authoring.inference.code import Code
from grader.authoring.inference.index import Definition
from grader.authoring.inference.roles import role
from grader.authoring.inference.subjects import Family, Subject, step_roles
from grader.authoring.inference.syntax import (
    calls,
    has_a_loop,
    iterates_over_outcomes,
    parameters,
    returned,
    steps_a_world,
    walk,
)
from grader.inside.effects import callee
from grader.repair.program.source import called

_ACTS = re.compile(r"act|choose|select|pick|polic|sample|decide|greedy|^pi$|move|__call__")
_ONLY_EXPLOITS = re.compile(r"best|optimal|(?<!eps_)(?<!epsilon_)(?<!e_)greedy|get_policy|compute")
_NOT_AN_ACTION = re.compile(r"legal|possible|valid|prob|value")
_DRAWS = re.compile(r"rand|choice|uniform|flip|sample", re.IGNORECASE)
_UPDATES = re.compile(r"update|learn|step|train|observe|feedback|query")
_LEARNS = re.compile(r"update|learn|train|(end|finish)_?episode", re.IGNORECASE)
_STARTS = re.compile(r"start|begin|first|set_?state|reset")
_MOST_SWITCHED = 6
_NEVER = re.compile(r"plot|render|draw|visuali|display|print|^test_")


def find(code: Code) -> list[Subject]:
    """The likeliest first, so that a helper or a wrapper of one that passes need not be tried."""
    found: list[Subject] = []
    for definition in code.definitions:
        is_redefined = code.namesakes(definition.name)[-1] is not definition
        view = replace(code, until=_end_of_use(code, definition)) if is_redefined else code
        if isinstance(definition, ast.ClassDef):
            found += () if code.is_world(definition) else _in_class(view, definition)
        elif not (_NEVER.search(definition.name) or _is_a_script(definition)):
            found += _in_function(view, definition)
    found = [one for whole in filter(_may_learn_or_plan, found) for one in _by_switch(whole)]
    return sorted(found, key=_likelihood)


def _is_a_script(function: ast.FunctionDef) -> bool:
    return function.name == "main" and not returned(function)


def _by_switch(subject: Subject) -> list[Subject]:
    """One for each value of a parameter that is compared with the name of an algorithm."""
    for one in subject.parameters:
        tests = (node for node in subject.nodes if isinstance(node, ast.Compare))
        sides = [
            side for test in tests if callee(test.left) == one.name for side in test.comparators
        ]
        if any(map(roles.algorithm_in, _texts(sides))):
            values = _texts([*sides, *subject.code.passed_to(subject.definition.name, one)])
            return [replace(subject, switch=(one.name, value)) for value in values[:_MOST_SWITCHED]]
    return [subject]


def _texts(nodes: list[ast.expr]) -> list[str]:
    values = (node.value for node in walk(nodes) if isinstance(node, ast.Constant))
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def _end_of_use(code: Code, definition: Definition) -> float:
    uses = (one.lineno for one in code.calls_of(definition.name))
    line = min((one for one in uses if one > (definition.end_lineno or 0)), default=math.inf)
    again = code.namesakes(definition.name)
    return min(line, *(one.lineno for one in again if one.lineno > definition.lineno))


def _in_function(code: Code, function: ast.FunctionDef) -> Iterator[Subject]:
    if trained := list(_with_an_agent(code, function)):
        yield from trained
    elif whole := _runs_by_itself(Subject(code, "loop", function, {"run": function})):
        yield whole
    elif _is_an_update(function):
        names = code.index.definitions
        others = (one for name in names if isinstance(one := code.named(name), ast.FunctionDef))
        chooses = {"action", "pair", "actions", "history", "transition"} & {*step_roles(function)}
        act = _act(list(others)) if chooses else {}
        yield Subject(code, "update", function, {"update": function} | act)


def _with_an_agent(code: Code, function: ast.FunctionDef) -> Iterator[Subject]:
    """A loop that is handed an agent, with each class that fits, unless it calls their update."""
    agents = {one.name for one in parameters(function) if role(one.name) == "agent"}
    if not agents or not any(map(steps_a_world, inside := list(ast.walk(function)))):
        return
    used = {n.attr for n in inside if isinstance(n, ast.Attribute) and callee(n.value) in agents}
    for owner in (one for one in code.definitions if isinstance(one, ast.ClassDef)):
        methods = code.methods(owner)
        attributes = (one for one in walk(code.lineage(owner)) if isinstance(one, ast.Attribute))
        stored = {one.attr for one in attributes if callee(one.value) == "self"}
        learns_itself = any(_is_an_update(methods[name]) for name in used & methods.keys())
        if used and used <= stored | methods.keys() and not learns_itself:
            yield Subject(code, "loop", owner, {"run": function})


def _in_class(code: Code, owner: ast.ClassDef) -> Iterator[Subject]:
    methods = [one for name, one in code.methods(owner).items() if _is_public(name)]
    built = code.reach(code.constructors(owner), owner)
    inits = [one for one in methods if re.search(r"(^|_)init", one.name) and one not in built]
    for agent in _as_an_agent(code, owner, methods):
        yield replace(agent, calls={"init": inits[-1], **agent.calls}) if inits else agent
    inner = {one for method in methods for one in code.reach([method], owner)[1:]}
    for method in methods:
        is_a_helper = method in built or (method in inner and not roles.algorithm_in(method.name))
        whole = _runs_by_itself(Subject(code, "loop", owner, {"run": method}))
        is_a_task = whole and not (is_a_helper or whole.is_for_one_state)
        if whole and is_a_task and _loops(code.reach([method], owner), whole.family):
            yield whole
    if _loops(built, "planner") or _loops(built, "loop"):
        yield from filter(None, [_runs_by_itself(Subject(code, "loop", owner))])


def _as_an_agent(
    code: Code, owner: ast.ClassDef, methods: list[ast.FunctionDef]
) -> Iterator[Subject]:
    """The ways in which the adapter's own loop may train an object of the class."""
    updates = sorted(filter(_is_an_update, methods), key=lambda one: _update_rank(code, one))
    storing = [one for one in updates if code.stores(one, owner)]
    if storing or _loops(methods, "loop"):
        updates = storing
    if updates and {"state", "pair", "states", "history", "transition"} & {*step_roles(updates[0])}:
        chooser, act = (None, own) if (own := _act(methods)) else _chooser(code)
        yield Subject(code, "update", owner, {"update": updates[0]} | act, chooser)
    elif updates:
        starts = (one for one in methods if _STARTS.search(one.name) and _takes_a_state(one))
        ends = (one for one in methods if step_roles(one) == ["reward"])
        jobs = {"update": updates[0], "start": next(starts, None), "end": next(ends, None)}
        yield Subject(code, "callback", owner, {job: one for job, one in jobs.items() if one})
    if apart := _storing_and_learning(methods):
        yield Subject(code, "update", owner, apart | _act(methods))


def _storing_and_learning(methods: list[ast.FunctionDef]) -> dict[str, ast.FunctionDef]:
    """The calls of an agent that keeps its steps, and learns from them when it is told to."""
    takers = (one for one in methods if {"state", "action", "reward"} <= {*step_roles(one)})
    store = next((one for one in takers if calls(ast.walk(one), "append")), None)
    learners = (one for one in methods if _LEARNS.match(one.name) and not parameters(one))
    learn = next(learners, None)
    return {"update": store, "learn": learn} if store and learn else {}


def _runs_by_itself(subject: Subject) -> Subject | None:
    """As a learner that owns its loop, or as a planner."""
    if any(map(steps_a_world, subject.nodes)):
        return None if subject.needs_a_state else subject
    if any(map(_is_an_update, subject.calls.values())) or not _has_a_model(subject):
        return None
    takes_values = "values" in subject.roles_given
    plans = takes_values or (_loops(subject.reach, "planner") and not subject.needs_a_state)
    return replace(subject, family="planner") if plans else None


def _has_a_model(subject: Subject) -> bool:
    """A lone `t` or `p` may be anything, unless it is given to the code."""
    given = subject.roles_given | set(map(role, subject.code.globals_read(subject.reach)))
    return bool(given & {"env", "model", "transitions"}) or (
        any(map(iterates_over_outcomes, subject.nodes)) and not subject.owner
    )


def _loops(functions: list[ast.FunctionDef], family: Family) -> bool:
    nodes = list(walk(functions))
    if family == "loop":
        return any(map(steps_a_world, nodes))
    return has_a_loop(nodes) or calls(nodes, "solve", "inv")


def _is_an_update(function: ast.FunctionDef) -> bool:
    found = set(step_roles(function))
    is_of_one_step = "reward" in found and found & {"next_state", "next_pair"}
    is_named_so = _UPDATES.search(function.name.lower())
    is_of_many = "rewards" in found or found & {"history", "transition"}
    return bool(is_of_one_step or (is_named_so and is_of_many))


def _update_rank(code: Code, method: ast.FunctionDef) -> tuple[bool, bool, int]:
    """The solution's own before an inherited one, and one named so before a helper."""
    is_named_so = _UPDATES.search(method.name.lower())
    return not code.is_own(method), not is_named_so, len(method.name)


def _act(functions: list[ast.FunctionDef]) -> dict[str, ast.FunctionDef]:
    """The function that chooses an action: by its name, or else because it draws at random."""
    ranks = {}
    for one in functions:
        name = roles.snake_case(one.name)
        is_named_so = bool(_ACTS.search(name))
        draws = any(_DRAWS.search(called(node)) for node in ast.walk(one))
        fits = "state" in step_roles(one) and returned(one) and not _is_an_update(one)
        if fits and (is_named_so or draws) and not _NOT_AN_ACTION.search(name):
            ranks[one] = bool(_ONLY_EXPLOITS.search(name)), not is_named_so, not draws
    return {"act": min(ranks, key=ranks.__getitem__)} if ranks else {}


def _chooser(code: Code) -> tuple[ast.ClassDef | None, dict[str, ast.FunctionDef]]:
    """A class that only chooses actions, from a table that it is given, and its `act`."""
    for kind in reversed(code.definitions):
        if isinstance(kind, ast.ClassDef):
            act = _act(list(code.methods(kind).values()))
            if act and "table" in {role(one.name) for one in parameters(act["act"])}:
                return kind, act
    return None, {}


def _is_public(name: str) -> bool:
    return name == "__call__" or not name.startswith("_")


def _takes_a_state(function: ast.FunctionDef) -> bool:
    return step_roles(function)[:1] == ["state"]


def _may_learn_or_plan(subject: Subject) -> bool:
    """Code that only plays or scores a policy has no discount, or changes no table."""
    stores = (one for one in subject.nodes if isinstance(one, ast.Subscript))
    writes = any(isinstance(one.ctx, ast.Store) for one in stores)
    if subject.family == "planner":
        return bool(subject.hint or "gamma" in subject.roles)
    computes = any(isinstance(one, ast.Mult | ast.Div) for one in subject.nodes)
    rates = {"alpha"} if subject.family == "loop" else {"alpha", "gamma"}
    return computes and bool(writes or subject.hint or rates & subject.roles)


def _likelihood(subject: Subject) -> tuple[bool, int, bool, int]:
    is_whole = subject.family != "loop" or "episodes" in subject.roles_given
    is_a_lone_update = (
        subject.family == "update" and not subject.owner
    ) or subject.is_for_one_state
    is_an_agent = subject.family in ("update", "callback") and subject.owner
    kind = 3 if is_a_lone_update else 0 if is_an_agent else 1 if is_whole else 2
    return subject.version is not None, kind, not subject.hint, len(subject.reach)

"""Finds what may be a learner or a planner in a file. Trial runs show which of them are."""

import ast
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from grader.authoring.inference import roles
from grader.authoring.inference.code import Code, Parameter, parameters, returned
from grader.authoring.inference.index import Definition, walk
from grader.authoring.inference.roles import STEP, role
from grader.inside.effects import callee
from grader.interfaces.algorithms import LEARNERS, PLANNERS

Family = Literal["loop", "update", "callback", "planner"]
"""It owns the training loop; it has calls to act and to update; one call does both; it plans."""

_ACTS = re.compile(r"act|choose|select|pick|polic|sample|decide|greedy|^pi$|move")
_ONLY_EXPLOITS = re.compile(r"best|optimal|(?<!eps_)(?<!epsilon_)(?<!e_)greedy|get_policy|compute")
_NOT_AN_ACTION = re.compile(r"legal|possible|valid|prob|value")
_UPDATES = re.compile(r"update|learn|step|train|observe|feedback|query")
_STARTS = re.compile(r"start|begin|first|set_?state|reset")
_NEVER = re.compile(r"plot|render|draw|visuali|display|print|^main$|^test_")


@dataclass(frozen=True, eq=False)
class Subject:
    code: Code
    family: Family
    definition: Definition
    """The function or class that the part is about."""
    calls: Mapping[str, ast.FunctionDef] = field(default_factory=dict)
    """What the adapter calls, by its job: run, init, act, update, start or end."""

    @property
    def owner(self) -> ast.ClassDef | None:
        return self.definition if isinstance(self.definition, ast.ClassDef) else None

    @property
    def name(self) -> str:
        run = self.calls.get("run")
        return self.definition.name + (f".{run.name}" if self.owner and run else "")

    @property
    def hint(self) -> str | None:
        """The algorithm that its name suggests."""
        among = PLANNERS if self.family == "planner" else LEARNERS
        found = (roles.algorithm_in(name, among) for name in reversed(self.name.split(".")))
        return next(filter(None, found), None)

    @property
    def version(self) -> int | None:
        """Which definition of its name it is; None for the last."""
        same = self.code.namesakes(self.definition.name)
        return None if same[-1] is self.definition else same.index(self.definition)

    @cached_property
    def constructor(self) -> list[Parameter]:
        return self.code.constructor_parameters(self.owner) if self.owner else []

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Those of its constructor and of its calls."""
        return [*self.constructor, *(p for call in self.calls.values() for p in parameters(call))]

    @cached_property
    def two_tables(self) -> list[str]:
        """The names of Double Q-learning's tables, if it is given them."""
        given = (one for call in self.main_calls for one in parameters(call))
        names = [one.name for one in given if role(one.name) == "table"]
        return names if len(names) == 2 else []

    @property
    def is_for_one_state(self) -> bool:
        """Whether it is a step of a planner, such as the backup of one state."""
        return self.family == "planner" and _needs_a_state(self)

    @cached_property
    def reach(self) -> list[ast.FunctionDef]:
        """Every function of the solution that it may run."""
        built = self.code.constructors(self.owner) if self.owner else []
        return self.code.reach([*self.calls.values(), *built], self.owner)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(walk(self.reach))

    @cached_property
    def words(self) -> set[str]:
        """The names, attributes and dict keys in its code."""
        keys = ("id", "attr", "arg", "value")
        found = (getattr(node, key, None) for node in self.nodes for key in keys)
        return {word for word in found if isinstance(word, str) and word.isidentifier()}

    @cached_property
    def roles(self) -> set[str | None]:
        return set(map(role, self.words))

    def calls_into(self, other: "Subject") -> bool:
        return self is not other and any(one in self.reach for one in other.main_calls)

    @property
    def main_calls(self) -> list[ast.FunctionDef]:
        return [one for job, one in self.calls.items() if job in ("run", "update")]


def find(code: Code) -> list[Subject]:
    """The likeliest first, so that a helper or a wrapper of one that passes need not be tried."""
    found: list[Subject] = []
    for definition in code.definitions:
        is_redefined = code.namesakes(definition.name)[-1] is not definition
        view = replace(code, until=_end_of_use(code, definition)) if is_redefined else code
        if isinstance(definition, ast.ClassDef):
            found += () if code.is_world(definition) else _in_class(view, definition)
        elif not _NEVER.search(definition.name):
            found += _in_function(view, definition)
    return sorted(filter(_has_the_signs, found), key=_likelihood)


def step_roles(function: ast.FunctionDef) -> list[str | None]:
    """Of each parameter. A lone state that comes with a reward is the next state."""
    found = [role(one.name, STEP) for one in parameters(function)]
    if found.count("state") == 2:  # Such as `last_state` and `state`.
        found[len(found) - 1 - found[::-1].index("state")] = "next_state"
    if found.count("action") == 2:
        found[len(found) - 1 - found[::-1].index("action")] = "next_action"
    if "reward" in found and not {"action", "next_state"} & set(found):
        found = ["next_state" if one == "state" else one for one in found]
    return found


def steps_a_world(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(world, "step"), [_]):
            return callee(world) != "self"
    return False


def _end_of_use(code: Code, definition: Definition) -> float:
    calls = (one.lineno for one in code.calls_of(definition.name))
    line = min((one for one in calls if one > (definition.end_lineno or 0)), default=math.inf)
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
    methods = [one for name, one in code.methods(owner).items() if not name.startswith("_")]
    updates = sorted(filter(_is_an_update, methods), key=lambda one: _update_rank(code, one))
    inits = [one for one in methods if re.search(r"(^|_)init", one.name)]
    init = {"init": inits[-1]} if inits else {}
    if updates and {"state", "pair", "states", "history", "transition"} & {*step_roles(updates[0])}:
        yield Subject(code, "update", owner, init | {"update": updates[0]} | _act(methods))
    elif updates:
        starts = (one for one in methods if _STARTS.search(one.name) and _takes_a_state(one))
        ends = (one for one in methods if step_roles(one) == ["reward"])
        jobs = {"update": updates[0], "start": next(starts, None), "end": next(ends, None)}
        yield Subject(code, "callback", owner, init | {k: one for k, one in jobs.items() if one})
    built = code.reach(code.constructors(owner), owner)
    inner = {one for method in methods for one in code.reach([method], owner)[1:]}
    for method in methods:
        is_public = method not in built and (method not in inner or roles.algorithm_in(method.name))
        whole = _runs_by_itself(Subject(code, "loop", owner, {"run": method}))
        if whole and is_public and _loops(code.reach([method], owner), whole.family):
            yield from [whole] * (not whole.is_for_one_state)
    if _loops(built, "planner") or _loops(built, "loop"):
        yield from filter(None, [_runs_by_itself(Subject(code, "loop", owner))])


def _runs_by_itself(subject: Subject) -> Subject | None:
    """As a learner that owns its loop, or as a planner."""
    if any(map(steps_a_world, subject.nodes)):
        return None if _needs_a_state(subject) else subject
    if any(map(_is_an_update, subject.calls.values())) or not _has_a_model(subject):
        return None
    takes_values = "values" in {role(one.name) for one in subject.parameters}
    plans = takes_values or (_loops(subject.reach, "planner") and not _needs_a_state(subject))
    return replace(subject, family="planner") if plans else None


def _has_a_model(subject: Subject) -> bool:
    """A lone `t` or `p` may be anything, unless it is given to the code."""
    given = {role(one.name) for one in subject.parameters}
    given |= set(map(role, subject.code.globals_read(subject.reach)))
    return bool(given & {"env", "model", "transitions"}) or (
        any(map(iterates_over_outcomes, subject.nodes)) and not subject.owner
    )


def iterates_over_outcomes(node: ast.AST) -> bool:
    """As `for probability, next_state, reward, done in ...` does."""
    is_a_loop = isinstance(node, ast.For | ast.comprehension)
    return is_a_loop and len(getattr(getattr(node, "target", None), "elts", ())) > 2


def _needs_a_state(subject: Subject) -> bool:
    own = (one for call in subject.calls.values() for one in parameters(call))
    return any(role(one.name, STEP) == "state" and one.default is None for one in own)


def _loops(functions: list[ast.FunctionDef], family: Family) -> bool:
    nodes = list(walk(functions))
    if family == "loop":
        return any(map(steps_a_world, nodes))
    solves = (callee(one.func) in ("solve", "inv") for one in nodes if isinstance(one, ast.Call))
    return any(isinstance(one, ast.For | ast.While) for one in nodes) or any(solves)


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
    def rank(function: ast.FunctionDef) -> tuple[bool, bool]:
        calls = (callee(one.func) for one in ast.walk(function) if isinstance(one, ast.Call))
        draws = any(re.search("rand|choice|uniform|flip|sample", name, re.I) for name in calls)
        return bool(_ONLY_EXPLOITS.search(roles.snake_case(function.name))), not draws

    found = [
        one
        for one in functions
        if _ACTS.search(name := roles.snake_case(one.name))
        and not (_NOT_AN_ACTION.search(name) or _is_an_update(one))
        and "state" in step_roles(one)
        and returned(one)
    ]
    return {"act": min(found, key=rank)} if found else {}


def _takes_a_state(function: ast.FunctionDef) -> bool:
    return step_roles(function)[:1] == ["state"]


def _has_the_signs(subject: Subject) -> bool:
    """Code that only plays or scores a policy has no discount, or changes no table."""
    stores = (one for one in subject.nodes if isinstance(one, ast.Subscript))
    writes = any(isinstance(one.ctx, ast.Store) for one in stores)
    if subject.family == "planner":
        return bool(subject.hint or "gamma" in subject.roles)
    computes = any(isinstance(one, ast.Mult | ast.Div) for one in subject.nodes)
    rates = {"alpha"} if subject.family == "loop" else {"alpha", "gamma"}
    return computes and bool(writes or subject.hint or rates & subject.roles)


def _likelihood(subject: Subject) -> tuple[bool, int, bool, int]:
    given = {role(one.name) for one in subject.parameters}
    is_whole = subject.family != "loop" or "episodes" in given
    is_a_lone_update = (
        subject.family == "update" and not subject.owner
    ) or subject.is_for_one_state
    is_an_agent = subject.family in ("update", "callback") and subject.owner
    kind = 3 if is_a_lone_update else 0 if is_an_agent else 1 if is_whole else 2
    return subject.version is not None, kind, not subject.hint, len(subject.reach)

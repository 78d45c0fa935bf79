"""Gives the grader's environment, or its model, the shape that a course's own class has."""

import ast
import re
from collections.abc import Iterable
from typing import NamedTuple

from grader.authoring.inference import own_world, roles
from grader.authoring.inference.code import Code
from grader.authoring.inference.draft import Choices, Draft, as_code
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import (
    assigned,
    calls,
    fields,
    iterates_over_outcomes,
    parameters,
    steps_a_world,
)
from grader.inside.effects import callee
from grader.inside.wire import ADAPTER

_EVERY_ENV = set("nS nA observation_space action_space env unwrapped reset render close".split())
_OF_A_LEARNER = _EVERY_ENV | {"step", "seed", "spec", "metadata", "np_random", "render_mode"}
_OF_A_PLANNER = _EVERY_ENV | {"P", "shape", "nrow", "ncol"}
_OUTCOME = ["next_state", "reward", "done", "info"]
_NEW_OUTCOME = "next_state, reward, terminated, truncated, info"

_TRANSITIONS = ("P", "transitions", "transitions.swapaxes(0, 1)", "transitions.swapaxes(1, 2)")
_REWARDS = (
    "rewards",
    "transition_rewards",
    "transition_rewards.swapaxes(0, 1)",
    "transition_rewards.swapaxes(1, 2)",
    "rewards.T",
)
_TERMINALS = ("terminals", "np.array([s in terminals for s in states])")
_CHANCE = "sum(p for p, after, _, _ in P[s][a] if after == s2)"
_SUCCESSORS = (
    "lambda s, a: [(s2, p) for p, s2, _, _ in P[s][a]]",
    f"lambda s, a: {{s2: {_CHANCE} for _, s2, _, _ in P[s][a]}}",
    "lambda s, a: [(p, s2) for p, s2, _, _ in P[s][a]]",
    "lambda s, a: [(s2, p, r) for p, s2, r, _ in P[s][a]]",
    "lambda s, a: [(p, s2, r) for p, s2, r, _ in P[s][a]]",
    "lambda s, a: [(s2, r, p) for p, s2, r, _ in P[s][a]]",
    "lambda s, a: P[s][a]",
)
_QUERIES = {
    (r"terminal|is_?(end|goal|done)", 1): ("lambda s: s in terminals",),
    (r"reward|^r$", 3): ("lambda s, a, s2: sum({r for _, after, r, _ in P[s][a] if after == s2})",),
    (r"next_states$", 2): _SUCCESSORS[1::-1],
    (r"transition|succ|next|outcome|dynamics|^[pt]$", 2): _SUCCESSORS,
    (r"reward|^r$", 2): ("lambda s, a: sum(p * r for p, _, r, _ in P[s][a])",),
    (r"prob|transition|^[pt]$", 3): (f"lambda s, a, s2: {_CHANCE}", f"lambda s2, s, a: {_CHANCE}"),
    (r"action", 1): ("actions",),
}
PLAIN = {
    "n_states": "n_states",
    "n_actions": "n_actions",
    "states": "states",
    "state_space": "states",
    "actions": "list(range(n_actions))",
    "action_space": "list(range(n_actions))",
    "gamma": "gamma",
    "rows": "n_states",
    "columns": "1",
    "first_state": "states[0]",
}
_ONLY_IF_USED = ("gamma", "rows", "columns", "first_state")
"""Roles in which a stand-in suits only code that has passed a trial with it."""


class Use(NamedTuple):
    """An attribute of the environment or model that the solution reads."""

    name: str
    arguments: int | None
    """None unless it is called."""
    is_command: bool = False


def uses(subject: Subject, holders: Iterable[str]) -> list[Use]:
    """`holders` are names of the environment besides those that sound like one."""
    names, found = set(holders), dict[str, Use]()
    commands = {one.value for one in subject.nodes if isinstance(one, ast.Expr)}
    calls = {one.func: one for one in subject.nodes if isinstance(one, ast.Call)}
    for node in subject.nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            holder, call = callee(node.value), calls.get(node)
            if holder in names or holder == "unwrapped" or role(holder) in ("env", "model"):
                arguments = len(call.args) + len(call.keywords) if call else None
                found[node.attr] = Use(node.attr, arguments, call in commands)
    return list(found.values())


def asks_for_actions(subject: Subject) -> bool:
    """Whether it learns each state's actions from a function that it is given."""
    passed = any(called_as(subject, one.name) for one in subject.constructor if _is_actions(one))
    used = uses(subject, ())
    used += _rest_of_its_class(subject, used) if subject.family == "planner" else ()
    return passed or any(use.arguments == 1 and _is_actions(use) for use in used)


def for_a_learner(draft: Draft, choices: Choices, holders: Iterable[str]) -> str:
    """Adds the lines that adapt the environment, and returns its name."""
    env = _with_its_api(draft, choices) if draft.subject.family == "loop" else "env"
    used = uses(draft.subject, holders)
    wanted = [use for use in used if use.name not in _OF_A_LEARNER]
    for use in wanted + _others_to_offer(draft, used, _OF_A_LEARNER):
        draft.body.append(f"{env}.{use.name} = {_attribute(draft, choices, use, env)}")
    return env


def _with_its_api(draft: Draft, choices: Choices) -> str:
    """Adds the lines that make `step` and `reset` return what the solution expects."""
    subject = draft.subject
    outcome = _step_outcome(subject)
    is_new = len(outcome) == 5
    if not outcome:
        return choices.of("gym's API", ["env", "old_env"])
    env = "env" if is_new else "old_env"
    ends_in_none = own_world.ends_in_none(subject)
    if not is_new and (outcome != _OUTCOME or ends_in_none):
        picked = ", ".join(outcome)
        if ends_in_none:
            picked = picked.replace("next_state", "None if done else next_state")
        draft.body += ["def step(action, step=old_env.step):"]
        draft.body += [f"    {', '.join(_OUTCOME)} = step(action)", f"    return {picked}", ""]
        draft.body.append("old_env.step = step")
    likelier = _resets_to_a_pair(subject)
    gives_a_pair = choices.of("whether reset gives a pair", [likelier, not likelier])
    draft.rules.append(
        f"`reset()` returns `{'state, info' if gives_a_pair else 'state'}`, and `step(action)` "
        f"returns `{_NEW_OUTCOME if is_new else ', '.join(outcome)}`."
    )
    if gives_a_pair != is_new:
        result = "reset()[0]" if is_new else "(reset(), {})"
        draft.body.append(f"{env}.reset = lambda reset={env}.reset, **options: {result}")
    return env


def for_a_planner(draft: Draft, choices: Choices, holders: Iterable[str]) -> str:
    """Adds the lines that make the model, and returns its name."""
    used = uses(draft.subject, holders)
    is_a_table = any(iterates_over_outcomes(node) for node in draft.subject.nodes)
    if all(use.name in _OF_A_PLANNER for use in used) and is_a_table:
        return "env"
    is_standard = any(use.name in _EVERY_ENV for use in used)
    wanted = [use for use in used if use.name not in _EVERY_ENV]
    wanted += _others_to_offer(draft, used, _EVERY_ENV if is_standard else set())
    pairs = [(use.name, _attribute(draft, choices, use, "env")) for use in wanted]
    if is_standard:
        draft.body += [f"env.{name} = {value}" for name, value in pairs]
        return "env"
    draft.body += [
        "mdp = SimpleNamespace(",
        *(f"    {name}={value}," for name, value in pairs),
        ")",
    ]
    return "mdp"


def model_parts(subject: Subject) -> dict[str | None, tuple[str, ...]]:
    """The forms in which a planner may want each part of a model, the likeliest first."""
    is_a_table = any(iterates_over_outcomes(node) for node in subject.nodes)
    transitions = _TRANSITIONS if is_a_table else (*_TRANSITIONS[1:], "P")
    terminals = _TERMINALS[::-1] if subject.most_indices("terminals") else _TERMINALS
    return {"transitions": transitions, "rewards": _REWARDS, "terminals": terminals}


def _attribute(draft: Draft, choices: Choices, use: Use, env: str) -> str:
    if options := stand_ins(draft, use, env):
        return choices.of(f"the attribute {use.name}", options)
    if use.is_command:
        return "lambda *arguments, **options: None"
    name = f"the_{roles.snake_case(use.name).strip('_')}"
    return draft.gap(name, f"what the environment's `{use.name}` is")


def stand_ins(draft: Draft, use: Use, env: str = "env") -> tuple[str, ...]:
    """The expressions that may do for a member of the course's model or environment."""
    name, kind = roles.snake_case(use.name), role(use.name)
    plans = draft.subject.family == "planner"
    if use.arguments:
        fitting = (v for (s, n), v in _QUERIES.items() if n == use.arguments and re.search(s, name))
        return next(fitting, ()) if plans or "action" in name else ()
    kind = kind or role(name.removeprefix("get_"))
    if use.arguments == 0 and re.search("sample|random", name) and not plans:
        return (f"{env}.action_space.sample",)
    options: tuple[str, ...] = (PLAIN[kind],) if kind in PLAIN else ()
    if plans:
        options = model_parts(draft.subject).get(kind, options)
    return options if use.arguments is None else tuple(f"lambda: {one}" for one in options)


def _others_to_offer(draft: Draft, used: list[Use], present: set[str]) -> list[Use]:
    """Students may use more of the course's class than the solution does. What cannot be offered
    to them is noted in the draft."""
    offered = []
    for use in _rest_of_its_class(draft.subject, used):
        if use.name in present:
            continue
        if role(use.name) not in _ONLY_IF_USED and stand_ins(draft, use):
            offered.append(use)
        else:
            draft.not_offered.append(use.name)
    if guessed := [use.name for use in offered if stand_ins(draft, use)[1:]]:
        draft.notes.append(
            f"It does not use {as_code(guessed)}, but students may. No trial could test the form "
            f"that they get, so compare {ADAPTER} with your own class."
        )
    return offered


def _rest_of_its_class(subject: Subject, used: list[Use]) -> list[Use]:
    """The public members of the course's model or environment that the solution does not use."""
    code, names = subject.code, {use.name for use in used}
    for node in (node for module in code.course for node in module.body):
        if isinstance(node, ast.ClassDef) and node is not subject.owner:
            members = _members(code, node)
            is_it = code.is_world(node) or subject.family == "planner"
            if is_it and names and names <= members.keys():
                return [
                    use for name, use in members.items() if name not in names and name[0] != "_"
                ]
    return []


def _members(code: Code, kind: ast.ClassDef) -> dict[str, Use]:
    attributes = (one for one in ast.walk(kind) if isinstance(one, ast.Attribute))
    names = [*fields(kind), *(one.attr for one in attributes if callee(one.value) == "self")]
    members = {name: Use(name, None) for name in names if name}
    for name, method in code.methods(kind).items():
        is_property = "property" in map(callee, method.decorator_list)
        members[name] = Use(name, None if is_property else len(parameters(method)))
    return members


def _step_outcome(subject: Subject) -> list[str]:
    """The roles of the values that the solution unpacks from a step."""
    for node in subject.nodes:
        match node:
            case ast.Assign([ast.Tuple(targets)], value) if steps_a_world(value):
                same = {"state": "next_state", "terminated": "done"}
                found = [role(callee(one), STEP) if callee(one) != "_" else "" for one in targets]
                named = [same.get(one or "", one or "info") for one in found]
                if any(isinstance(one, ast.Starred) for one in targets):
                    return []
                is_clear = {"next_state", "reward", "done"} <= set(named) <= set(_OUTCOME)
                return named if is_clear or len(named) > 4 else _OUTCOME[: len(named)]
    return []


def _resets_to_a_pair(subject: Subject) -> bool:
    unpacked = [value for target, value in assigned(subject.nodes) if isinstance(target, ast.Tuple)]
    indexed = [node.value for node in subject.nodes if isinstance(node, ast.Subscript)]
    return calls([*unpacked, *indexed], "reset")


def _is_actions(named: object) -> bool:
    return role(getattr(named, "name", "")) == "actions"


def called_as(subject: Subject, name: str) -> Use | None:
    """How the solution calls what it is given under this name, if it calls it with arguments."""
    found = (one for one in subject.nodes if isinstance(one, ast.Call) and one.args)
    own = (one for one in found if callee(one.func).lstrip("_") == name)
    return next((Use(name, len(one.args) + len(one.keywords)) for one in own), None)

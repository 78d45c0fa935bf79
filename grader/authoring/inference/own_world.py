"""Whether a part's cases have the states and actions of the course's own environment.

That the solution passes on them does not show it: a student may rely on more than it does.
"""

import ast
from collections.abc import Iterator

from grader.assignment.loading import FILE
from grader.authoring.inference import sizes
from grader.authoring.inference.draft import FILL_IN, Draft
from grader.authoring.inference.roles import snake_case
from grader.authoring.inference.solution import Module
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.syntax import assigned, walk
from grader.authoring.inference.worlds import OWN_FILE, World
from grader.inside.effects import callee


def mark_if_unlike(draft: Draft) -> None:
    """Leaves the world for the instructor to fill in, unless its form is known to be right."""
    is_named = draft.world.is_standard and draft.subject.code.calls_of("make")
    if draft.subject.family == "planner" or is_named:
        return
    for module, kind in _environments(draft.subject):
        if not _is_alike(draft, module, kind):
            draft.notes.append(
                f"Trial runs used {draft.world.described}. Right work may fail there if it relies "
                f"on the states and actions of {kind.name}."
            )
            if ends_in_none(draft.subject) and not any("None if" in one for one in draft.body):
                draft.notes.append("Make the adapter give None as an episode's last state.")
            draft.gaps.append(
                f"the `world` of its cases in {FILE}: write a function in {OWN_FILE} that returns "
                f'the table P of {kind.name}, and set `world = "{OWN_FILE}:FUNCTION"` '
                '(see "A world of your own" in docs/worlds.md)'
            )
            draft.world = World(
                snake_case(kind.name), f"the course's {kind.name}", {"world": FILL_IN}
            )
            return


def ends_in_none(subject: Subject) -> bool:
    """Whether a step of the course's environment may give None as the next state."""
    steps = (subject.code.methods(kind)["step"] for _, kind in _environments(subject))
    states = []
    nodes = list(walk(steps))
    for node in nodes:
        match node:
            case ast.Return(ast.Tuple([state, *_])):
                states.append(state)
    names = set(map(ast.unparse, states))
    states += [value for target, value in assigned(nodes) if ast.unparse(target) in names]
    return any(isinstance(one, ast.Constant) and one.value is None for one in walk(states))


def _environments(subject: Subject) -> Iterator[tuple[Module, ast.ClassDef]]:
    for module in subject.code.course:
        for node in module.body:
            if isinstance(node, ast.ClassDef) and subject.code.is_world(node):
                names = (node.name, *map(callee, node.bases))
                if not any(name.endswith(("Agent", "Wrapper")) for name in names):
                    yield module, node


def _is_alike(draft: Draft, module: Module, kind: ast.ClassDef) -> bool:
    """The states have the same form, and students are told the sizes, or given the table."""
    subject, world = draft.subject, draft.world
    coordinates = next(sizes.first_state(subject.code, module, kind), 0)
    if ends_in_none(subject) or coordinates != world.coordinates:
        return False
    if world.is_standard:
        return True
    told = {*draft.asks_for, *subject.words}
    knows_states = told & {"n_states", "nS", "observation_space"} or (
        coordinates and "states" in draft.asks_for
    )
    stated = {one.n_actions for one in sizes.of(subject)} - {None}
    knows_actions = told & {"n_actions", "nA", "action_space"} and not stated
    return bool(knows_states and (draft.evaluates or knows_actions or world.n_actions in stated))

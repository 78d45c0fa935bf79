"""Which algorithms a subject may be, the likeliest first."""

import ast

from grader.authoring.inference.roles import algorithm_in, role
from grader.authoring.inference.subjects import Subject, step_roles
from grader.inside.effects import callee

_ONE_STEP = ["q-learning", "sarsa", "expected-sarsa"]
_ALSO_CALLED = {
    "q-learning": ("dyna-q", "double-q", "n-step-q"),
    "dyna-q": ("q-learning",),
    "sarsa": ("n-step-sarsa", "sarsa-lambda"),
    "n-step-q": ("n-step-sarsa",),
    "policy-improvement": ("policy-iteration",),
}
"""The algorithms that may rightly go by the name of another."""


def likely(subject: Subject) -> list[str]:
    """Code that is named after one algorithm and works as another has a bug."""
    found = _planners(subject) if subject.family == "planner" else _learners(subject)
    hint = subject.hint
    if hint not in found:
        return found
    allowed = (hint, *_ALSO_CALLED.get(hint, ()))
    return sorted(
        (one for one in found if one in allowed), key=lambda one: one not in ("dyna-q", hint)
    )


def _planners(subject: Subject) -> list[str]:
    if subject.is_for_one_state:
        return ["bellman-backup", "policy-improvement"]
    found = ["value-iteration", "policy-iteration"]
    if any(algorithm_in(one.name) == "policy-evaluation" for one in subject.reach[1:]):
        found.reverse()
    found.append("policy-evaluation")
    if "values" in subject.roles_given:
        found += ["policy-improvement", "bellman-backup"]
    return found


def _learners(subject: Subject) -> list[str]:
    if is_an_evaluation(subject):
        return ["td-evaluation", "monte-carlo"]
    if subject.two_tables:
        return ["double-q"]
    found = []
    if "planning_steps" in subject.roles or (
        subject.hint == "dyna-q" and "n" in subject.roles_given
    ):
        found.append("dyna-q")
    if "lambda" in subject.roles:
        found.append("sarsa-lambda")
    found += [*sorted(_ONE_STEP, key=lambda name: name != _usual_for(subject)), "monte-carlo"]
    if subject.hint == "double-q" or sum(role(word) == "table" for word in subject.words) > 1:
        found.append("double-q")
    if {"n", "max_steps"} & subject.roles:
        found += ["n-step-sarsa", "n-step-q"]
    return found


def _usual_for(subject: Subject) -> str:
    takes = {kind for call in subject.main_calls for kind in step_roles(call)}
    return "sarsa" if takes & {"next_action", "next_pair"} else "q-learning"


def is_an_evaluation(subject: Subject) -> bool:
    """Whether it learns the state values of a policy that it is given."""
    is_passive = subject.family == "update" and "act" not in subject.calls
    indexed = (callee(one.value) for one in subject.nodes if isinstance(one, ast.Subscript))
    kept = {*subject.roles_given, *map(role, indexed)}
    return ("policy" in kept or is_passive) and "table" not in kept and "values" in kept

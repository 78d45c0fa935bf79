"""A first `task.md`, which tells students all that their grade depends on."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from grader.authoring.inference.draft import Draft, as_code
from grader.authoring.inference.syntax import parameters
from grader.authoring.inference.writing import parameters_of
from grader.core.phrases import joined
from grader.replay.schedules import FREE

_TITLES = {
    "q-learning": "Q-learning",
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
    "double-q": "Double Q-learning",
    "n-step-sarsa": "n-step SARSA",
    "n-step-q": "n-step Q-learning",
    "sarsa-lambda": "SARSA(lambda)",
    "monte-carlo": "Monte Carlo",
    "td-evaluation": "TD(0) evaluation",
    "dyna-q": "Dyna-Q",
    "bellman-backup": "a Bellman backup",
}


def task_text(title: str, drafts: Mapping[str, Draft], absent: Sequence[str]) -> str:
    """`absent` are the libraries that the starter imports, and that grading does not have."""
    modules = dict.fromkeys(draft.subject.code.module for draft in drafts.values())
    files = as_code(module.saved_name for module in modules)
    pieces = [f"# {title}", f"Complete {files}. Keep the starter's names and parameters."]
    if absent:
        pieces.append(f"The code that is graded cannot use {as_code(absent)}.")
    for name, draft in drafts.items():
        pieces.append(f"## {draft.subject.name}")
        pieces.append(f"Implement {title_of(draft)}. The part `{name}` calls:")
        pieces.append("\n".join(f"    {call}" for call in calls_of(draft)))
        pieces.append("\n".join(f"- {rule}" for rule in _rules(draft)))
    has_a_notebook = any(module.is_notebook for module in modules)
    how = "`check()` in the notebook's last cell" if has_a_notebook else "`grader check . .`"
    return "\n\n".join([*pieces, "## Check your work", f"Run {how}.\n"])


def title_of(draft: Draft) -> str:
    if not draft.is_algorithm_known:
        return "an algorithm that is not clear"
    return _TITLES.get(draft.algorithm, draft.algorithm.replace("-", " "))


def calls_of(draft: Draft) -> list[str]:
    """The signatures that students must keep."""
    subject = draft.subject
    made = [(subject.owner.name, subject.constructor)] if subject.owner else []
    if subject.chooser:
        made.append((subject.chooser.name, subject.code.constructor_parameters(subject.chooser)))
    classes = (one for one in subject.code.definitions if isinstance(one, ast.ClassDef))
    makes = {one: kind.name for kind in classes for one in subject.code.constructors(kind)}
    called = (*subject.calls.values(), *draft.hooks)
    made += [(makes.get(one, one.name), parameters(one)) for one in called]
    return [f"{name}({', '.join(one.name for one in given)})" for name, given in made]


def _rules(draft: Draft) -> Iterator[str]:
    yield f"It is graded on {draft.world.described}."
    for name, value in parameters_of(draft).items():
        if name not in draft.asks_for and not (name == "epsilon" and draft.evaluates):
            yield f"Use {name} = {value}."
    if draft.replaced:
        yield (
            f"The grader sets {as_code(draft.replaced)} in your file for each case. Where you need "
            "such a value, use that name instead of writing the value out."
        )
    if draft.not_offered:
        yield f"Do not use the world's {as_code(draft.not_offered)}, which it lacks in grading."
    for theirs, ours in draft.renamed.items():
        if any(re.search(rf"\b{ours}\b", formula) for formula in draft.schedules.values()):
            yield f"In formulas, `{ours}` is the value that you are given as `{theirs}`."
    for rate, formula in draft.schedules.items():
        if formula == FREE:
            yield f"Choose {rate} yourself. Explore, and come to prefer your best actions."
        else:
            yield f"{rate.capitalize()} is `{formula}`. Episodes and steps count from 0."
    yield from dict.fromkeys(draft.rules)
    yield from _where_the_result_is(draft)
    if isinstance(start := draft.keys.get("initial_value"), float):
        yield f"Every value starts at {start:g}."


def _where_the_result_is(draft: Draft) -> Iterator[str]:
    answer, what = draft.answer, _result_of(draft)
    if places := re.findall(r"agent\.(\w+)", answer):
        yield f"Your result is read from your object's {as_code(places)}."
    if keys := re.findall(r'result(?:\[\d\])?(?:\["(.*?)"\]|\.(\w+))', answer):
        listed = as_code(key or field for key, field in keys)
        holder = "dict" if keys[0][0] else "object"
        yield f"Your result is read from {listed} in the {holder} that you return."
    if items := re.findall(r"result\[(\d+)\]", answer):
        yield f"Return a tuple, with {what} at index {joined(items)}."
    elif re.search(r"\bresult(,|$)", answer):
        yield f"Return {what}."
    elif answer == "agent":
        yield f"Keep {what} in an attribute of your object."
    elif re.fullmatch(r"[qv](, q2)?", answer):
        yield f"Keep {what} in the table{'s' if ',' in answer else ''} that you are given."


def _result_of(draft: Draft) -> str:
    if draft.subject.family != "planner":
        return "your state values" if draft.evaluates else "your action values"
    asked = {
        "policy-evaluation": ["values"],
        "bellman-backup": ["values"],
        "policy-improvement": ["policy"],
    }
    checks = asked.get(draft.algorithm, ["values", "policy"])
    return joined([f"the {one}" for one in checks if one not in draft.keys.get("weights", {})])

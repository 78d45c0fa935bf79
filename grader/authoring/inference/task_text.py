"""A first `task.md`, which tells students all that their grade depends on."""

import ast
import re
from collections.abc import Iterator, Mapping

from grader.authoring.inference.code import parameters
from grader.authoring.inference.draft import Draft
from grader.authoring.inference.settings import parameters_of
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


def task_text(title: str, drafts: Mapping[str, Draft]) -> str:
    modules = dict.fromkeys(draft.subject.code.module for draft in drafts.values())
    files = " and ".join(f"`{module.saved_name}`" for module in modules)
    pieces = [f"# {title}", f"Complete {files}. Keep the starter's names and parameters."]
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
    classes = (one for one in subject.code.definitions if isinstance(one, ast.ClassDef))
    makes = {one: kind.name for kind in classes for one in subject.code.constructors(kind)}
    called = (*subject.calls.values(), *draft.hooks)
    made += [(makes.get(one, one.name), parameters(one)) for one in called]
    return [f"{name}({', '.join(one.name for one in given)})" for name, given in made]


def replaced_in(draft: Draft) -> str:
    return ", ".join(f"`{name}`" for name in draft.replaced)


def _rules(draft: Draft) -> Iterator[str]:
    yield f"It is graded on {draft.world.described}."
    for name, value in parameters_of(draft).items():
        if name not in draft.asks_for:
            yield f"Use {name} = {value}."
    if draft.replaced:
        yield (
            f"The grader sets {replaced_in(draft)} in your file for each case. Where you need "
            "such a value, use that name instead of writing the value out."
        )
    for theirs, ours in draft.renamed.items():
        if any(re.search(rf"\b{ours}\b", formula) for formula in draft.schedules.values()):
            yield f"In formulas, `{ours}` is the value that you are given as `{theirs}`."
    for rate, formula in draft.schedules.items():
        if formula == FREE:
            yield f"Choose {rate} yourself. Explore, and come to prefer your best actions."
        else:
            yield f"{rate.capitalize()} is `{formula}`. Episodes and steps count from 0."
    if places := re.findall(r"agent\.(\w+)", draft.answer):
        yield f"Your result is read from your object's {' and '.join(f'`{p}`' for p in places)}."
    if keys := re.findall(r'result(?:\[\d\])?(?:\["(.*?)"\]|\.(\w+))', draft.answer):
        listed = " and ".join(f"`{key or field}`" for key, field in keys)
        holder = "dict" if keys[0][0] else "object"
        yield f"Your result is read from {listed} in the {holder} that you return."
    if isinstance(start := draft.keys.get("initial_value"), float):
        yield f"Every value starts at {start:g}."
    if "in_place" in (variants := draft.keys.get("variants", {})):
        kind = "in place" if variants["in_place"] else "from the previous sweep's values"
        yield f"Make exactly the number of sweeps that you are given, each {kind}."

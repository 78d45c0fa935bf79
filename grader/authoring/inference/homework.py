"""From a solution's files to those of an assignment."""

import re
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.materials import SOLUTION, STARTER, TASK
from grader.authoring.inference import (
    discovery,
    libraries,
    own_world,
    search,
    solution,
    starter,
    writing,
)
from grader.authoring.inference.code import Code
from grader.authoring.inference.libraries import Libraries
from grader.authoring.inference.roles import snake_case
from grader.authoring.inference.search import Outcome
from grader.authoring.inference.solution import Module
from grader.authoring.inference.subjects import Subject
from grader.authoring.inference.task_text import task_text
from grader.authoring.inference.trials import Trials
from grader.core.errors import UsageError
from grader.grading import task


@dataclass(frozen=True)
class Homework:
    parts: Mapping[str, Outcome]
    left_out: Sequence[Outcome]
    support: Sequence[Module]
    emptied: Sequence[str]
    """The functions whose bodies the starter lacks."""
    updates_kept: Sequence[str]
    """The places where the starter still seems to have an answer."""
    libraries: Libraries
    files: Mapping[str, bytes]

    @property
    def is_complete(self) -> bool:
        return all(outcome.passes for outcome in self.parts.values())


def infer(path: Path) -> Homework:
    """The solution runs only in the sandbox."""
    imports = {module: solution.imported_by(module) for module in solution.read(path)}
    codes = (Code(module, imports[module], beside=list(imports)) for module in imports)
    found = [one for code in codes for one in discovery.find(code)]
    if not found:
        raise UsageError(
            f"Found no learner or planner in {path}. It needs a function or a class that steps an "
            "environment, that is given a step to learn from, or that is given a model and gamma. "
            "Move a training loop at the top level into a function."
        )
    entries = _entries(found)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            examined = search.examine(
                found, Trials(Path(scratch), entries, _support(entries, imports))
            )
        finally:
            task.shut_down()
    parts = _named(examined.parts)
    drafts = {name: outcome.draft for name, outcome in parts.items()}
    for draft in drafts.values():
        own_world.mark_if_unlike(draft)
    graded = _entries([draft.subject for draft in drafts.values()])
    support = _support(graded, imports)
    emptied = starter.removed(found, list(drafts.values()))
    title = path.resolve().stem.replace("_", " ")
    used = libraries.imported_by([*graded, *support])
    files = writing.files(title, drafts, used.installed) | writing.support_files(support)
    files[TASK] = task_text(title, drafts, used.absent).encode()
    for module in graded:
        files[f"{SOLUTION}/{module.saved_name}"] = module.path.read_bytes()
        files[f"{STARTER}/{module.saved_name}"] = starter.starter(module, emptied)
    own = [
        one for one in emptied if any(draft.subject.code.is_own(one) for draft in drafts.values())
    ]
    names = [one.name for one in sorted(own, key=lambda one: one.lineno)]
    kept = [one.place(line) for one in graded for line in starter.updates_kept(one, emptied)]
    return Homework(
        parts, examined.left_out, support, list(dict.fromkeys(names)), kept, used, files
    )


def _entries(found: Sequence[Subject]) -> list[Module]:
    modules = list(dict.fromkeys(one.code.module for one in found))
    for name, count in Counter(module.name for module in modules).items():
        if count > 1:
            paths = " and ".join(str(module.path) for module in modules if module.name == name)
            raise UsageError(f"{paths} would both be handed in as {name}. Name only one of them.")
    return modules


def _support(entries: Sequence[Module], imports: Mapping[Module, list[Module]]) -> list[Module]:
    """No graded file is among them, even if the solution imports it under another name."""
    found = {one.name: one for entry in entries for one in imports[entry]}
    graded = {entry.path.resolve(): entry.name for entry in entries}
    for name, module in found.items():
        if own := graded.get(module.path.resolve()):
            dotted = own.removesuffix(".py").replace("/", ".")
            text = f'"""Stands for your own {own}."""\n\nfrom {dotted} import *\n'
            found[name] = replace(module, script=text.encode())
    return [one for name, one in found.items() if name not in graded.values()]


def _named(outcomes: Sequence[Outcome]) -> dict[str, Outcome]:
    """A part is named after its algorithm, or after its code where that would be unclear."""
    counts, named = Counter(one.draft.algorithm for one in outcomes), dict[str, Outcome]()
    for number, outcome in enumerate(outcomes, 1):
        draft = outcome.draft
        is_clear = counts[draft.algorithm] == 1 and draft.is_algorithm_known
        name = draft.algorithm if is_clear else snake_case(draft.subject.name)
        name = re.sub(r"\W+", "_", name).strip("_")[:50]
        is_free = name not in named and name.isascii() and name[:1].isalpha()
        named[name if is_free else f"part_{number}"] = outcome
    return named

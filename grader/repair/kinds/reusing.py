"""Edits that use again what the student has written rightly somewhere else."""

import ast
from collections.abc import Iterator

from grader.repair.program import vocabulary
from grader.repair.program.edits import Edit
from grader.repair.program.flow import names_in
from grader.repair.program.layout import added
from grader.repair.program.sites import Site
from grader.repair.program.source import called
from grader.repair.program.suspicion import chooses, learns, stores
from grader.repair.program.tables import writes_entry
from grader.sandbox.hurdles import Aspect

_BUILT_IN = {"range", "len", "sum", "max", "float", "int"}


def edits(site: Site) -> Iterator[Edit]:
    if site.survey.is_planner:
        yield from _backup(site)
    elif site.survey.aspect is Aspect.CHOICE:
        yield from _policy_not_improved(site)


def _backup(site: Site) -> Iterator[Edit]:
    """A planner ranks the actions by something other than the values that its sweeps give them."""
    if not chooses(site) or "gamma" in site.roles_read:
        return
    for call in (
        one for one in site.nodes if isinstance(one, ast.Call) and called(one) == "argmax"
    ):
        for other in (one for one in site.survey.sites if "gamma" in one.roles_read):
            lists = (one for one in other.nodes if isinstance(one, ast.ListComp | ast.GeneratorExp))
            for listed in lists if len(call.args) == 1 else ():
                text = f"[{other.source.of(listed)[1:-1]}]"
                yield site.change(call.args[0], text, "not-looking-ahead", 1.2)
    for item in _items(site):
        usable = {*vocabulary.usable(site, item), *site.survey.functions, *_BUILT_IN, "np"}
        for other in (one for one in site.survey.sites if "gamma" in one.roles_read):
            for backup in _items(other):
                loops = (one for one in ast.walk(backup) if isinstance(one, ast.comprehension))
                if names_in(backup) <= usable.union(*(names_in(one.target) for one in loops)):
                    yield site.change(item, other.source.of(backup), "not-looking-ahead", 1.0)


def _items(site: Site) -> list[ast.expr]:
    return [one.elt for one in site.nodes if isinstance(one, ast.ListComp | ast.GeneratorExp)]


def _policy_not_improved(site: Site) -> Iterator[Edit]:
    """The policy is a table of its own, and is not worked out again after an update."""
    if not (writes_entry(site) and site.source.stands_alone(site.node)):
        return
    for other in site.survey.sites:
        is_policy = stores(other) and not learns(other) and other.reads & site.writes
        is_usable = other.reads <= {*site.scope.kinds, *_BUILT_IN}
        if is_policy and is_usable and other.loop is not site.loop and other.target:
            line = other.source.of(other.node)
            yield added(site, line, "policy-not-improved", 1.2, old=min(other.writes))

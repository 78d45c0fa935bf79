"""Brings into a statement's reach what an edit needs there: a parameter, or a module."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program.edits import Edit, Splice, splice
from grader.repair.program.sites import Site
from grader.repair.program.source import called


def together(edit: Edit, splices: list[Splice]) -> Edit:
    """The edit, with the splices that it needs elsewhere in its file."""
    is_passed_in = any(one.text.startswith(",") for one in splices)
    joined = tuple(sorted({*edit.splices, *splices}))
    return replace(edit, splices=joined, is_passed_in=is_passed_in) if splices else edit


def rates(site: Site) -> Iterator[tuple[str, str, list[Splice]]]:
    """Each rate that matters now and can be had here, with what `borrow` gives for it."""
    for role, given in site.survey.parameters.items():
        if type(given) is float and site.survey.is_wanted(role) and (found := borrow(site, role)):
            yield role, *found


def borrow(site: Site, role: str) -> tuple[str, list[Splice]] | None:
    """A name for a role, and the splices that pass it into the function if it is not there."""
    if name := site.named(role):
        return name, []
    function, source = site.function, site.source
    if function is None or role in site.scope.kinds or not role.isidentifier():
        return None
    callers = [one for one in site.survey.sites if function.name in one.calls]
    outer = (one.named(role) for one in callers if one.function in site.around)
    if name := next((one for one in outer if one and one not in site.scope.kinds), None):
        return name, []  # A nested function sees the names of the one around it.
    calls = [(one, node) for one in callers for node in one.nodes if called(node) == function.name]
    plain = function.args.args and not (function.args.defaults or function.args.vararg)
    if not plain or not calls or len(calls) != source.call_counts[function.name]:
        return None
    end = source.span(function.args.args[-1])[1]
    splices = [Splice(end, end, f", {role}")]
    for caller, call in calls:
        assert isinstance(call, ast.Call)
        if caller.source is not source or not (name := caller.named(role)):
            return None
        end = source.span(call)[1] - 1
        comma = "" if source.text[:end].rstrip()[-1] in "(," else ", "
        splices.append(Splice(end, end, comma + f"{role}=" * bool(call.keywords) + name))
    return role, splices


def importing(site: Site, statement: str) -> Splice:
    """Before the file's first import, or else before the outermost statement around the site."""
    body = site.source.tree.body
    outermost = next(one for one in (site.node, *site.around) if one in body)
    imports = (one for one in body if isinstance(one, ast.Import) and one.lineno < outermost.lineno)
    first = next(imports, outermost)
    line = min(one.lineno for one in (first, *getattr(first, "decorator_list", ())))
    start = site.source.line_start(line)
    return splice(site.source, start, start, statement + "\n")


def module(site: Site, name: str) -> tuple[str, list[Splice]]:
    """The student's name for numpy or another module, and the splice that imports it if need be."""
    for node in site.source.tree.body:
        for alias in node.names if isinstance(node, ast.Import) else ():
            if alias.name == name:
                return alias.asname or name, []
    short = "np" if name == "numpy" else name
    return short, [importing(site, f"import {name}" + f" as {short}" * (short != name))]


def numpy_name(site: Site) -> str:
    return module(site, "numpy")[0]


def has_numpy(site: Site) -> bool:
    return not module(site, "numpy")[1]

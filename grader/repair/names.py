"""Small edits that put another of the student's names in place of a name or a number."""

import ast
import builtins
import difflib
import math
from collections.abc import Iterator
from dataclasses import replace

from grader.repair import roles
from grader.repair.edits import Edit, Splice, splice
from grader.repair.sites import Site, word
from grader.repair.source import called, dotted, variables

_NUMBERS = {"int", "float"}
_IMPORTS = {
    "np": "import numpy as np",
    "defaultdict": "from collections import defaultdict",
    "deque": "from collections import deque",
    **{name: f"import {name}" for name in ("numpy", "random", "math", "itertools", "copy", "sys")},
}
_LIBRARY_WORDS = """
    argmax argmin max min mean sum zeros ones full array arange where flatnonzero random rand
    randint choice uniform sample reset step append copy abs dot range len items values keys shape
    action_space observation_space
""".split()
_IDLE_BONUS = 0.9
"""A parameter or a variable that nothing uses is very likely the one that was meant."""


def edits(site: Site) -> Iterator[Edit]:
    for node in site.variables:
        name = dotted(node) or ""
        if name in site.scope.kinds:
            yield from _other_variables(site, node, name)
        elif isinstance(node.ctx, ast.Store):
            yield from _other_attributes(site, node, name)
        elif not hasattr(builtins, name):
            yield from _for_unknown(site, node, name)
    for node in site.nodes:
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            yield from _for_number(site, node)
        elif isinstance(node, ast.Call):
            yield from _other_functions(site, node)


def meaning(site: Site, name: str) -> dict[str, str]:
    """The facts from which a sentence says what a name holds."""
    held = site.scope.roles.get(name, ())
    role = next((one for one in held if site.family(name) == roles.FAMILIES.get(one)), None)
    role = role or next((one for one in held if one in site.survey.parameters), "")
    given = site.scope.parameters.get(role)
    return {"role": role, "value": "" if given is None or math.isnan(given) else f"{given:g}"}


def wanted(site: Site, name: str) -> dict[str, str]:
    return {f"wanted_{key}": value for key, value in meaning(site, name).items()}


def bonus(site: Site, name: str) -> float:
    return _IDLE_BONUS * site.survey.is_idle(site, name)


def usable(site: Site, node: ast.AST) -> list[str]:
    """The names in scope at a node. Those of a comprehension exist only inside it."""
    around = set(site.source.ancestors(node))
    loops = (one for one in site.nodes if isinstance(one, ast.comprehension))
    closed = (one.target for one in loops if site.source.parents[one] not in around)
    inner = {dotted(one) for target in closed for one in variables(target)}
    hidden = inner - site.scope.values.keys() | {"_"}
    return [name for name in site.scope.kinds if name not in hidden]


def _other_variables(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    seen = [site.scope.values.get(name)]
    extra = 0.8 * isinstance(getattr(node, "ctx", None), ast.Store)
    for other in usable(site, node):
        cost, values = _likeness(site, name, other), site.scope.values.get(other)
        is_settled = site.family(other) in ("rate", "size", "count")
        if cost is not None and other != name and not (is_settled and values in seen):
            seen.append(values)
            yield _using(site, node, other, cost + extra - bonus(site, other))


def _likeness(site: Site, name: str, other: str) -> float | None:
    """What it costs to take one name for the other; None if nobody would."""
    kinds = site.scope.kinds[name], site.scope.kinds[other]
    families = site.family(name), site.family(other)
    if {"module", "function", "object", "str", "NoneType"} & {*kinds} and not families[0]:
        return None
    short, long = sorted((word(name).lower(), word(other).lower()), key=len)
    is_alike = short in long.split("_") or short in (long[:-1], long[: len(short) - 1] + short[-1])
    if families[0] and families[0] == families[1]:
        return 1.2
    if kinds[0] == kinds[1]:
        return 1.4 if is_alike or kinds[0] not in _NUMBERS else 3.4 if all(families) else 2.5
    is_related = {*kinds} <= _NUMBERS or kinds[0].split()[0] == kinds[1].split()[0]
    return 3.6 if is_related and not all(families) else None


def _using(site: Site, node: ast.AST, other: str, cost: float) -> Edit:
    facts = meaning(site, dotted(node) or "") | wanted(site, other)
    return site.change(node, other, "name", cost, use=_use(site, node), **facts)


def _use(site: Site, node: ast.AST) -> str:
    """Tells the factor of the next state's value from any other use."""
    parent = site.source.parents[node]
    if not (isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult)):
        return ""
    names = map(dotted, variables(parent.right if node is parent.left else parent.left))
    held = {role for name in names for role in site.scope.roles.get(name or "", ())}
    return "discount" if roles.NEXT_STATE in held and roles.REWARD not in held else ""


def _for_number(site: Site, node: ast.Constant) -> Iterator[Edit]:
    is_fraction = isinstance(node.value, float) and 0 < node.value < 1
    if is_fraction or (node.value in (0, 1) and not site.is_index(node)):
        costs = {"rate": 1.2 if is_fraction else 2.8}
    else:
        costs = {"size": 1.8, "count": 1.8} if node.value not in (0, 1) else {"action": 3.0}
    for family, cost in costs.items():
        for other in distinct(site, family):
            yield _using(site, node, other, cost - bonus(site, other))
        if family == "rate":
            yield from _for_missing_rate(site, node, cost)


def distinct(site: Site, family: str) -> list[str]:
    """One name for each role of the family."""
    held = (role for name in site.names_of(family) for role in site.scope.roles.get(name, ())[:1])
    return list(dict.fromkeys(filter(None, map(site.named, held))))


def _for_missing_rate(site: Site, node: ast.AST, cost: float) -> Iterator[Edit]:
    for role, name, splices in borrowed_rates(site):
        facts = {"wanted_role": role, "wanted_value": f"{site.survey.parameters[role]:g}"}
        yield together(site.change(node, name, "name", cost, **facts), splices)


def borrowed_rates(site: Site) -> Iterator[tuple[str, str, list[Splice]]]:
    """Each rate that is not in scope but can be passed in, as `borrow` gives it."""
    for role, given in site.survey.parameters.items():
        if type(given) is float and not site.named(role) and (found := borrow(site, role)):
            yield role, *found


def borrow(site: Site, role: str) -> tuple[str, list[Splice]] | None:
    """A name for a role, and the splices that pass it into the function if it is not there."""
    if name := site.named(role):
        return name, []
    function, source = site.function, site.source
    if function is None or role in site.scope.kinds or not role.isidentifier():
        return None
    callers = [one for one in site.survey.sites if function.name in one.calls]
    calls = [(one, node) for one in callers for node in one.nodes if called(node) == function.name]
    everywhere = sum(called(node) == function.name for node in source.parents)
    plain = function.args.args and not (function.args.defaults or function.args.vararg)
    if not plain or not calls or len(calls) != everywhere:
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


def together(edit: Edit, splices: list[Splice]) -> Edit:
    """The edit, with the splices that it needs elsewhere in its file."""
    return replace(edit, splices=tuple(sorted({*edit.splices, *splices}))) if splices else edit


def importing(site: Site, statement: str) -> Splice:
    """Before the file's first import, or else before the outermost statement around the site."""
    body = site.source.tree.body
    outermost = next(one for one in (site.node, *site.source.ancestors(site.node)) if one in body)
    imports = (one for one in body if isinstance(one, ast.Import) and one.lineno < outermost.lineno)
    first = next(imports, outermost)
    line = min(one.lineno for one in (first, *getattr(first, "decorator_list", ())))
    start = site.source.line_start(line)
    return splice(site.source, start, start, statement + "\n")


def _for_unknown(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    """A name that the trace did not see is a library's, or else the cause of a crash."""
    root = name.partition(".")[0]
    if root not in site.scope.kinds and root in _IMPORTS:
        yield site.edit([importing(site, _IMPORTS[root])], "not-imported", 0.2, old=root)
    elif site.scope.kinds.get(root) != "module" and site.survey.has_crashed:
        for other in usable(site, node):
            if site.scope.kinds[other] not in ("module", "function"):
                ratio = difflib.SequenceMatcher(
                    None, word(name).lower(), word(other).lower()
                ).ratio()
                cost = 2.8 - 2.4 * ratio - 0.6 * bool(site.family(other)) - bonus(site, other)
                yield site.change(node, other, "unknown-name", cost, **wanted(site, other))


def _other_attributes(site: Site, node: ast.expr, name: str) -> Iterator[Edit]:
    """A new local variable is often meant to be an attribute, or a name with another spelling."""
    if site.survey.is_idle(site, name) or f"self.{name}" in site.scope.kinds:
        near = difflib.get_close_matches(name, site.scope.kinds, 2, 0.7)
        for other in dict.fromkeys([f"self.{name}", *near]):
            if other in site.scope.kinds:
                yield site.change(node, other, "wrong-target", 1.2)


def _other_functions(site: Site, call: ast.Call) -> Iterator[Edit]:
    """Another of the student's own functions, or a library's word that is spelt much the same."""
    name, own = called(call), site.survey.functions
    end = site.source.span(call.func)[1]

    def calling(other: str, kind: str, cost: float) -> Edit:
        return site.edit([Splice(end - len(name), end, other)], kind, cost, old=name)

    if name in own:
        for other, function in own.items():
            is_peer = site.source.parents.get(function) is site.source.parents.get(own[name])
            takes_as_many = len(function.args.args) == len(own[name].args.args)
            if is_peer and takes_as_many and other != name and function is not site.function:
                yield calling(other, "wrong-call", 1.6)
    elif name and site.survey.has_crashed:
        for other in difflib.get_close_matches(name, [*own, *_LIBRARY_WORDS], 3, 0.7):
            if other != name:
                yield calling(other, "unknown-name", 2.5 if name in _LIBRARY_WORDS else 0.6)

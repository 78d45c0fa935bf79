"""Small edits to calls: the function, its arguments, or how its result is read."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice, pairwise, product

from grader.repair.kinds.indexing import REDUCES
from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.borrowing import has_numpy, numpy_name
from grader.repair.program.callees import Callee, callee
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.flow import parameters, returns_a_value
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import ATOM, called, dotted, word
from grader.repair.program.suspicion import chooses

_MEANT = {
    "argmax": {"max": 1.7, "argmin": 3.4},
    "argmin": {"argmax": 0.5, "max": 2.0},
    "max": {"argmax": 2.2, "min": 2.3, "sum": 2.8, "mean": 3.0},
    "amax": {"argmax": 2.2, "amin": 2.6, "sum": 2.8},
    "min": {"max": 1.0},
    "amin": {"amax": 0.8},
    "minimum": {"maximum": 1.2},
    "maximum": {"minimum": 2.4},
    "mean": {"max": 1.2, "sum": 1.3},
    "average": {"max": 1.2, "sum": 1.3},
    "sum": {"max": 1.8, "mean": 2.4},
    "ones": {"zeros": 1.4},
    "ones_like": {"zeros_like": 1.2},
    "empty": {"zeros": 1.0},
    "zeros": {"ones": 3.2},
    "any": {"all": 0.4},
    "all": {"any": 1.8},
    "int": {"float": 2.4},
    "appendleft": {"append": 1.6},
    "pop": {"popleft": 1.6},
    "popleft": {"pop": 2.6},
    "keys": {"values": 1.8},
    "randint": {"randrange": 2.0},
}
"""For each function, the others that may have been meant, with the cost of the edit."""
_UNWRAPPED = {"int", "round", "abs", "reversed", "sorted", "max", "min", "clip", "set", "copy"}
_LIBRARY_WORDS = """
    argmax argmin max min mean sum zeros ones full array arange where flatnonzero random rand
    randint choice uniform sample reset step append copy abs dot range len items values keys
""".split()
_MOST_WAYS_TO_CALL = 3


def edits(site: Site) -> Iterator[Edit]:
    for node in site.nodes:
        if isinstance(node, ast.Call):
            yield from _function(site, node)
            yield from _wrapping(site, node)
            yield from _own_functions(site, node)
            yield from _given_functions(site, node)
            yield from _arguments(site, node)
        elif isinstance(node, ast.Tuple | ast.List):
            yield from _swaps(site, node, node.elts)
        elif isinstance(node, ast.Attribute) and node.attr in _LIBRARY_WORDS:
            parent = site.source.parents[node]
            is_called = getattr(parent, "func", None) is node or type(parent) is ast.Attribute
            if site.survey.has_crashed and not is_called and node in site.variables:
                yield site.change(node, f"{site.source.of(node)}()", "not-called", 0.3)


def _calling(site: Site, call: ast.Call, other: str, kind: str, cost: float) -> Edit:
    name, end = called(call), site.source.span(call.func)[1]
    one, facts = Splice(end - len(name), end, other), {"old": name, "meant": other}
    return Edit(site.source.name, (one,), kind, cost, (end,), facts)


def _function(site: Site, call: ast.Call) -> Iterator[Edit]:
    name = called(call)
    is_operand = isinstance(site.source.parents[call], ast.BinOp)
    is_action = call is site.value and chooses(site)
    is_misfit = {"argmax": is_operand, "max": is_action}.get(name, False)
    for other, cost in _MEANT.get(name, {}).items():
        cost -= 1.2 * (is_misfit and other in ("max", "argmax"))
        cost += 0.7 * (name == "min" and len(call.args) == 2 and "n" in site.roles_read)
        cost -= 1.6 * (name == "randint" and site.survey.has_crashed)
        if name == "sum" and other == "mean":
            cost -= 1.5 * ("epsilon" in site.roles_read)
            if isinstance(call.func, ast.Name) and call.args and dotted(call.args[0]):
                text = f"{site.source.of(call)} / len({dotted(call.args[0])})"
                yield site.change(call, text, "function", cost, old=name, meant=other)
                continue
        if isinstance(call.func, ast.Name) and other in ("argmax", "mean"):
            numpy, needs = borrowing.module(site, "numpy")
            edit = _calling(site, call, f"{numpy}.{other}", "function", cost)
            yield borrowing.together(edit, needs)
        else:
            yield _calling(site, call, other, "function", cost)
    if name and f"'{name}'" in site.survey.error:
        known = [*site.survey.functions, *_LIBRARY_WORDS]
        for other in difflib.get_close_matches(name, known, 3, 0.6):
            if other != name:
                yield _calling(site, call, other, "unknown-name", 0.5)
        for owner in ("self", numpy_name(site)) if isinstance(call.func, ast.Name) else ():
            yield _calling(site, call, f"{owner}.{name}", "unknown-name", 0.4)


def _wrapping(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A call is too many, or one is missing around an argument."""
    name, of = called(call), site.source.of
    for kept in call.args[: 2 if name in ("max", "min") else 1] if name in _UNWRAPPED else ():
        is_clipped = any(isinstance(one, ast.Constant) for one in call.args if one is not kept)
        cost = 1.0 if is_clipped else 1.6 if name in ("round", "reversed", "sorted") else 2.5
        cost = 1.0 if name == "abs" and not site.survey.is_planner else cost
        yield site.change(call, of(kept), "extra-call", cost, old=name)
    if name == "copy" and not call.args and not site.survey.is_planner:
        yield site.change(call, of(getattr(call.func, "value", call)), "stale-copy", 1.1)
    inner = [getattr(one, "elt", one) for one in call.args]
    inner += [call.func.value] if isinstance(call.func, ast.Attribute) else []
    for node in inner if name in ("max", "amax", "sum") else ():
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
            yield site.change(node, f"abs({of(node)})", "absolute", 0.7)
    for node in inner if name in REDUCES else ():
        is_table = site.kind(node).count(" ") > 1 and site.kind(node) != "list of float"
        for state in site.names_of("state") if is_table else ():
            yield site.change(node, f"{of(node, ATOM)}[{state}]", "whole-table", 1.0)
        if "dict" in site.kind(node) or (
            isinstance(node, ast.Subscript) and " of dict" in site.kind(node.value)
        ):
            yield site.change(node, f"{of(node, ATOM)}.values()", "keys-for-values", 1.0)
    if name in ("max", "min") and len(call.args) == 1 and "empty" in site.survey.error:
        given = (
            of(call.args[0])
            if of(call).endswith(f"({of(call.args[0])})")
            else f"({of(call)[4:-1]})"
        )
        yield site.change(call, f"{name}({given}, default=0)", "may-be-empty", 0.3)
    rows = [one for one in inner if dotted(one) != numpy_name(site)]
    for policy in (
        filter(site.is_idle, site.scope.bound) if name == "max" and len(rows) == 1 else ()
    ):
        states = (dotted(getattr(one, "target", one)) for one in site.loops[:1])
        for state in filter(None, states if site.kind_of(policy).count(" ") else ()):
            text = f"{of(rows[0], ATOM)}[{policy}[{state}]]"
            yield site.change(call, text, "policy-ignored", 1.5, new=policy)
    is_on_policy = "* Q(s', a')" in site.survey.formula and name in ("max", "amax")
    for action in site.scope.holding(roles.NEXT_ACTION) if is_on_policy and len(rows) == 1 else ():
        yield site.change(call, f"{of(rows[0], ATOM)}[{action}]", "off-policy", 0.9)
    for node in call.args[:1] if name in ("choice", "sample", "reversed") else ():
        if site.survey.error.startswith(("TypeError", "KeyError", "ValueError")):
            yield site.change(node, f"list({of(node)})", "not-a-list", 0.6)


def _own_functions(site: Site, call: ast.Call) -> Iterator[Edit]:
    """Another of the student's functions, with the arguments that it takes."""
    own = site.survey.functions
    if (function := own.get(called(call))) is None:
        return
    for other in own.values():
        is_peer = site.source.parents.get(other) is site.source.parents.get(function)
        if not is_peer or other in (function, site.function) or other.name.startswith("__"):
            continue
        is_unused = not site.source.call_counts[other.name] and not site.survey.inside(other)
        is_alike = returns_a_value(other) == returns_a_value(function)
        cost = 0.9 if is_unused else 1.9 if is_alike else 3.4
        owner = site.source.of(call.func).removesuffix(function.name)
        for extra, text in enumerate(ways_to_call(site, other, call)):
            yield site.change(call, owner + text, "wrong-call", cost + extra / 4, old=function.name)


def _given_functions(site: Site, call: ast.Call) -> Iterator[Edit]:
    """A function that the student's code is handed, such as a policy, and never calls."""
    state = site.named(roles.CURRENT) if is_random(call) and called(call) != "step" else None
    for name in parameters(site.function) if site.function and state else ():
        if site.kind_of(name) == "function" and site.is_idle(name):
            yield site.change(call, f"{name}({state})", "unused-function", 1.0, new=name)


def ways_to_call(site: Site, function: ast.FunctionDef, given: ast.expr) -> Iterator[str]:
    """Calls of a function with what the expression `given` passes, or with names in scope."""
    takes, of = parameters(function), site.source.of
    passed = list(map(of, getattr(given, "args", ())))
    if len(passed) == len(takes) and called(given) in site.survey.functions:
        yield f"{function.name}({', '.join(passed)})"
        return
    inside = next(iter(site.survey.inside(function)), None)
    needed = takes[: len(takes) - len(function.args.defaults)]
    options = [_fitting(site, given, name, inside) for name in takes]
    options = options if all(options) else options[: len(needed)]
    for arguments in islice(product(*options), _MOST_WAYS_TO_CALL):
        yield f"{function.name}({', '.join(arguments)})"


def _fitting(site: Site, node: ast.expr, parameter: str, inside: Site | None) -> list[str]:
    """The names that could be passed for a parameter, the likeliest first."""
    family = inside.family(parameter) if inside else None
    held = set(inside.scope.roles.get(parameter, ())) if inside else set()
    kind = inside.kind_of(parameter) if inside else ""

    def likeness(name: str) -> int:
        has_role = bool(held & set(site.scope.roles.get(name, ())))
        is_kin = site.family(name) == family and (family == "state" or not family)
        is_named = word(name).lower() == parameter.lower() or site.named(parameter) == name
        is_near = parameter.lower() in name.lower() and (not kind or site.kind_of(name) == kind)
        fits = is_named or has_role or is_near or (is_kin and site.kind_of(name) == kind)
        return fits * (1 + is_named + has_role + 3 * (name in site.reads))

    fitting = sorted(filter(likeness, vocabulary.usable(site, node)), key=likeness, reverse=True)
    return fitting[: 2 if family == "state" or "state" in parameter.lower() else 1]


def _arguments(site: Site, call: ast.Call) -> Iterator[Edit]:
    if called(call) not in ("max", "min", "dot", "range", "print") and not is_random(call):
        yield from _swaps(site, call, call.args)
    of, given = site.source.of, list[ast.AST]((*call.args, *call.keywords))
    for before, last in pairwise(given):
        is_optional = called(call) in site.survey.functions or called(call) == "range"
        if isinstance(last, ast.keyword) or (is_optional and last is given[-1]):
            one = Splice(site.source.span(before)[1], site.source.span(last)[1], "")
            cost = 1.0 if of(last).startswith("dtype") and "int" in of(last) else 3.0
            yield site.edit([one], "extra", cost, old=site.quote(last))
    if called(call) in ("range", "arange") and len(call.args) == 2:
        start, stop = map(of, call.args)
        yield site.change(call, f"{of(call.func)}({stop})", "off-by-one", 1.5)
        if (shorter := stop.removesuffix(start).rstrip()).endswith("+"):
            yield site.change(call, f"{of(call.func)}({shorter[:-1].rstrip()})", "off-by-one", 1.3)
    if called(call) == "sorted" and call.args and "reverse" not in of(call):
        end = site.source.span(given[-1])[1]
        yield site.edit([Splice(end, end, ", reverse=True")], "sorted-upwards", 1.0)
    if called(call) == "pop" and not call.args:
        yield site.change(call, f"{of(call.func)}(0)", "wrong-end", 0.9)
    end = site.source.span(call)[1] - 1
    for name in site.scope.bound if called(call) == "choice" and not call.keywords else ():
        if site.kind_of(name).startswith(("array", "list of float")) and has_numpy(site):
            one = Splice(end, end, f", p={name}")
            yield site.edit([one], "missing-argument", 1.3, old="choice", parameter="p")
    if own := callee(site, call):
        yield from _missing_argument(site, call, own)


def _missing_argument(site: Site, call: ast.Call, own: Callee) -> Iterator[Edit]:
    """A parameter that the call leaves out, though a variable for it is at hand."""
    takes, keywords = own.takes, [one.arg for one in call.keywords]
    passed, end = list(map(site.source.of, call.args)), site.source.span(call)[1] - 1
    inside = next(iter(site.survey.inside(own.function)), None) if own.function else None
    for place, name in enumerate(takes) if len(passed) + len(keywords) < len(takes) else ():
        wanted = filter(site.survey.is_wanted, site.survey.parameters)
        rates = list(filter(None, map(site.named, wanted)))
        meant = site.named(roles.suggested_by(name)) if place >= len(passed) else None
        found = [meant] if meant else _fitting(site, call, name, inside)
        found = found or rates * (place >= len(passed))
        for spelt in (one for one in found if one not in passed and name not in keywords):
            if place < len(passed):
                start = site.source.span(call.args[place])[0]
                one = Splice(start, start, f"{spelt}, ")
            else:
                text = f"{name}={spelt}" if place > len(passed) or keywords else spelt
                one = Splice(end, end, ", " * bool(passed or keywords) + text)
            edit = site.edit([one], "missing-argument", 0.8, old=called(call), parameter=name)
            is_rate = site.family(spelt) == "rate" and meant is not None
            yield replace(edit, cost=0.2, has_evidence=True) if is_rate else edit


def _swaps(site: Site, node: ast.AST, items: list[ast.expr]) -> Iterator[Edit]:
    """Two items change places. That is likelier where they have the same type."""
    of, own = site.source.of, callee(site, node)
    takes = [name.lower() for name in own.takes] if own else []
    is_loose = len(items) == 2 or site.survey.has_crashed
    for (place, first), (later, second) in combinations(enumerate(items[:9]), 2):
        kinds = {site.kind(first), site.kind(second)} - {""}
        if of(first) == of(second) or (
            len(kinds) > 1 and not is_loose and kinds != {"int", "float"}
        ):
            continue
        spelt = [word(of(one)).lower() for one in (first, second)]
        is_crossed = spelt[1] in takes[place : place + 1] or spelt[0] in takes[later : later + 1]
        is_settled = spelt[0] in takes[place : place + 1] or spelt[1] in takes[later : later + 1]
        is_kin = site.family(dotted(first)) == site.family(dotted(second))
        is_unpacked = isinstance(getattr(node, "ctx", None), ast.Store)
        cost = 1.5 if is_kin or is_loose else 2.0 if is_unpacked else 2.6
        cost += 1.0 * bool(
            site.calls & {"reset"} or (isinstance(site.value, ast.Tuple) and is_unpacked)
        )
        cost = (
            0.4
            if is_crossed
            else cost + 1.5 * is_settled + 0.6 * (len(kinds) < 2 and site.is_index(node))
        )
        splices = [site.replacing(first, of(second)), site.replacing(second, of(first))]
        edit = site.edit(splices, "swapped", cost, old=site.quote(first), other=site.quote(second))
        yield replace(edit, blamed=(*edit.blamed, *_packed_at(site))) if is_unpacked else edit


def _packed_at(site: Site) -> list[int]:
    """Where the tuple that a statement unpacks was made. Either of the two has the wrong order."""
    kept = {site.key(name) for name in site.reads}
    return [
        one.start
        for one in site.survey.sites
        if one.source is site.source and one is not site and not isinstance(one.target, ast.Name)
        if kept & set(map(one.key, one.reads | one.writes))
        if any(isinstance(node, ast.Tuple) for node in ast.walk(one.value or ast.Pass()))
    ][:1]

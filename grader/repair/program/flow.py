"""How values flow through the student's code: which names are used, and which are of one sort.

Right code uses what it computes, and does not mix a state with a step's number. So an edit that
puts an unused name to work is likely, and one that leaves a name unused is not.
"""

import ast
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from grader.repair.program.source import Source, base_of, called, dotted, indices, variables, word

Function = ast.FunctionDef
Key = tuple[Function | None, str]
"""A variable. An attribute is the same one in every method, but a local name is its function's."""

DISPLAY = {"print", "plot", "show", "render", "write", "flush", "info", "debug", "close"}
_KEEP_THE_SORT = {"int", "float", "min", "max", "range", "reversed", "copy"}


class Flow:
    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = list(sources)
        self._parents: dict[Hashable, Hashable] = {}
        self._locals: dict[Function, set[str]] = {}
        self._outer: dict[Function, Function | None] = {}
        self._statements: list[tuple[ast.stmt, Function | None]] = []
        for source in self._sources:
            self._read(source.tree, None)
        nodes = (node for source in self._sources for node in ast.walk(source.tree))
        calls = set(map(called, filter(_of_an_object, nodes)))
        ranked = sorted(self._locals, key=lambda one: one.name in calls and _is_method(one))
        self.functions = {one.name: one for one in ranked}
        """All that the student defined. A method that they call wins over a namesake."""

    def key(self, function: Function | None, name: str) -> Key:
        if "." in name:
            return None, "." + word(name)
        while function and name not in self._locals[function]:
            function = self._outer[function]
        return function, name

    @cached_property
    def uses(self) -> Counter[Key]:
        """How often each variable is read, other than to be shown or to be changed itself."""
        counts: Counter[Key] = Counter()
        for statement, function in self._statements:
            if not (isinstance(statement, ast.Expr) and called(statement.value) in DISPLAY):
                nodes = [one for part in own_parts(statement) for one in ast.walk(part)]
                stored = {base_of(one) for one in nodes if _is_stored(one)}
                own = {dotted(one) for one in nodes if _is_stored(one)}
                own = own if isinstance(statement, ast.Assign) and len(own) == 1 else set()
                own -= {dotted(one.target) for one in nodes if isinstance(one, ast.comprehension)}
                names = (dotted(one) for one in nodes if one not in stored)
                counts.update(self.key(function, n) for n in names if n and n not in own)
        return counts

    def are_alike(self, function: Function | None, one: str, other: str) -> bool:
        """Whether the code treats them as the same sort of thing, as by indexing with either."""
        _ = self._sorted
        return self._root(self.key(function, one)) == self._root(self.key(function, other))

    def _read(self, node: ast.AST, function: Function | None) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, Function):
                self._outer[child] = function
                self._locals[child] = {a.arg for a in ast.walk(child.args) if type(a) is ast.arg}
                self._read(child, child)
            elif not isinstance(child, ast.expr):
                if isinstance(child, ast.stmt):
                    self._note(child, function)
                self._read(child, function)

    def _note(self, statement: ast.stmt, function: Function | None) -> None:
        self._statements.append((statement, function))
        for part in own_parts(statement) if function else ():
            assert function
            names = (one for one in ast.walk(part) if isinstance(one, ast.Name))
            self._locals[function] |= {one.id for one in names if _is_stored(one)}

    @cached_property
    def _sorted(self) -> None:
        for statement, function in self._statements:
            nodes = (one for part in own_parts(statement) for one in ast.walk(part))
            for node in dict.fromkeys((statement, *nodes)):
                for terms in self._of_one_sort(node, function):
                    first, *others = [self._root(one) for one in terms if one] or [None]
                    self._parents.update({other: first for other in others if other != first})

    def _of_one_sort(self, node: ast.AST, function: Function | None) -> Iterator[list[Hashable]]:
        def terms(*nodes: ast.AST) -> list[Hashable]:
            return [term for one in nodes for term in self._terms(one, function)]

        if isinstance(node, ast.Assign):
            sides = (getattr(one, "elts", [one]) for one in (node.targets[0], node.value))
            yield from (terms(*pair) for pair in zip(*sides, strict=False))
        elif isinstance(node, ast.For | ast.comprehension) and called(node.iter) == "range":
            yield terms(node.target, node.iter)
        elif isinstance(node, ast.Compare):
            yield terms(node.left, *node.comparators)
        elif isinstance(node, ast.Subscript) and (name := dotted(base_of(node))):
            for place, index in enumerate(indices(node)):
                yield [(word(name), place), *terms(index)]
        elif isinstance(node, ast.Call) and (own := self.functions.get(called(node))):
            for name, given in zip(parameters(own), node.args, strict=False):
                yield [(own, name), *terms(given)]
        elif isinstance(node, ast.BinOp):
            yield terms(node)

    def _terms(self, node: ast.AST, function: Function | None) -> Iterator[Hashable]:
        if name := dotted(node):
            yield self.key(function, name)
        elif isinstance(node, ast.Subscript) and (name := dotted(base_of(node))):
            yield word(name), -len(indices(node))
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            yield from (*self._terms(node.left, function), *self._terms(node.right, function))
        elif isinstance(node, ast.Call) and called(node) in _KEEP_THE_SORT:
            yield from (term for one in node.args for term in self._terms(one, function))

    def _root(self, term: Hashable) -> Hashable:
        while term in self._parents:
            term = self._parents[term]
        return term


def own_parts(statement: ast.stmt) -> list[ast.AST]:
    """A simple statement, or the expressions in the first line of a compound one."""
    if isinstance(statement, ast.If | ast.While):
        return [statement.test]
    if isinstance(statement, ast.For):
        return [statement.target, statement.iter]
    return [] if hasattr(statement, "body") else [statement]


def parameters(function: Function) -> list[str]:
    return [one.arg for one in function.args.args if one.arg != "self"]


def returns_a_value(function: Function) -> bool:
    return any(isinstance(one, ast.Return) and one.value for one in ast.walk(function))


def names_in(node: ast.AST) -> set[str]:
    return set(filter(None, map(dotted, variables(node))))


def stored_in(*nodes: ast.AST) -> set[str]:
    """The names that they assign or whose entries they assign, whether or not they are ever run."""
    stored = filter(_is_stored, (one for node in nodes for one in ast.walk(node)))
    return set(filter(None, (dotted(base_of(one)) for one in stored)))


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _of_an_object(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)


def _is_method(function: Function) -> bool:
    return [one.arg for one in function.args.args[:1]] == ["self"]

"""What a piece of code may do when it runs, as far as its text tells."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

Function = ast.FunctionDef | ast.AsyncFunctionDef

CONTAINER_METHODS = frozenset(
    "add append appendleft clear discard extend fill insert pop popleft remove reverse setdefault "
    "sort update".split()
)
_SETTER = re.compile(r"seed|set\w*|\w*filter\w*|register\w*|basicConfig|disable|freeze|signal")
_CHANGE_FIRST_ARGUMENT = frozenset(
    "at copyto delattr fill_diagonal heapify heappush insort put setattr shuffle".split()
)
_STEP = re.compile(r"(\w+_)?step")
_OWN_SCOPE = (ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFERRED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_BINDING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.alias, ast.MatchAs)
_INERT = {ast.Constant, ast.Load, ast.Store, *ast.operator.__subclasses__()}


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    """The names whose objects it changes in place."""
    commands: set[str] = field(default_factory=set)
    """The names on which it calls a method and drops the result. Any but a module may change."""
    calls: dict[str, set[str]] = field(default_factory=dict)
    """For each function or method that it calls, the names that it passes."""
    aliases: dict[str, set[str]] = field(default_factory=dict)
    """For a name, those whose objects it may be a part of."""
    declared_global: set[str] = field(default_factory=set)
    changes_arguments: bool = False
    loops: bool = False
    steps: bool = False
    """Whether it steps an environment."""


def of_statement(node: ast.stmt) -> Effects:
    """The bodies of the functions that it defines are left out, since they do not run."""
    return _Scan(deep=False).over([node])


def of_function(node: Function) -> Effects:
    """What a call does to the module's names."""
    found = _Scan(deep=True).over(node.body)
    parameters = {one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)}
    local = (found.binds | parameters) - found.declared_global
    changed = with_aliases(found.changes | found.commands, found.aliases)
    found.changes_arguments = bool(changed & parameters - {"self"})
    found.changes = with_aliases(found.changes, found.aliases) - local
    found.commands -= local
    found.binds &= found.declared_global
    return found


def with_aliases(names: set[str], aliases: dict[str, set[str]]) -> set[str]:
    found, waiting = set(names), list(names)
    while waiting:
        new = aliases.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def callee(node: ast.expr) -> str:
    """The last word of what is called: `seed` for `np.random.seed`."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def _roots(*nodes: ast.expr) -> set[str]:
    """The name that each expression starts from: `table` for `table[0].rows`."""
    found = set()
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
            node = node.value
        if isinstance(node, ast.Name):
            found.add(node.id)
    return found


def _names(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}


class _Scan:
    def __init__(self, deep: bool) -> None:
        self._deep, self._found = deep, Effects()

    def over(self, nodes: Iterable[ast.AST]) -> Effects:
        waiting = [(node, True) for node in nodes]
        while waiting:
            node, in_scope = waiting.pop()
            if type(node) is ast.Name:  # Names and inert nodes are most of any file.
                self._note_name(node, in_scope)
                continue
            self._note(node)
            if in_scope and isinstance(node, _BINDING):
                self._note_binding(node)
            in_scope &= not isinstance(node, _OWN_SCOPE)
            waiting += [
                (child, in_scope) for child in self._children(node) if type(child) not in _INERT
            ]
        return self._found

    def _children(self, node: ast.AST) -> Iterable[ast.AST]:
        if not self._deep and isinstance(node, _DEFERRED):
            return [node.args, *getattr(node, "decorator_list", ())]
        return ast.iter_child_nodes(node)

    def _note_name(self, node: ast.Name, in_scope: bool) -> None:
        if type(node.ctx) is ast.Load:
            self._found.reads.add(node.id)
        elif in_scope and type(node.ctx) is ast.Store:
            self._found.binds.add(node.id)

    def _note_binding(self, node: ast.AST) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._found.binds.add(node.name)
                for decorator in node.decorator_list:
                    self._found.calls.setdefault(callee(decorator), set())
            case ast.alias():
                self._found.binds.add(node.asname or node.name.partition(".")[0])
            case ast.MatchAs(name=str(name)):
                self._found.binds.add(name)

    def _note(self, node: ast.AST) -> None:
        found = self._found
        match node:
            case ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                found.changes |= _roots(node)
            case ast.Call():
                self._note_call(node)
            case ast.Expr(value=ast.Call(func=function)):
                self._note_command(function)
            case ast.Assign(targets=[ast.Name(id=name)]):
                found.aliases.setdefault(name, set()).update(_roots(node.value))
            case ast.AugAssign():
                found.reads |= _roots(node.target)
            case ast.For():
                found.loops = True
                for name in _names(node.target):
                    found.aliases.setdefault(name, set()).update(_names(node.iter))
            case ast.While():
                found.loops = True
            case ast.Global():
                found.declared_global.update(node.names)

    def _note_call(self, node: ast.Call) -> None:
        name, passed = callee(node.func), [*node.args, *(one.value for one in node.keywords)]
        is_method = isinstance(node.func, ast.Attribute)
        if is_method and name in CONTAINER_METHODS:
            self._found.changes |= _roots(node.func)
            return
        self._found.calls.setdefault(name, set()).update(_roots(*passed))
        self._found.steps |= is_method and bool(_STEP.fullmatch(name))
        if name in _CHANGE_FIRST_ARGUMENT:
            self._found.changes |= _roots(*node.args[:1])

    def _note_command(self, function: ast.expr) -> None:
        if _SETTER.fullmatch(callee(function)):
            self._found.changes |= _roots(function)
        elif isinstance(function, ast.Attribute):
            self._found.commands |= _roots(function)

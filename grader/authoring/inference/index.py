"""One file's nodes by name, so that a question about a long notebook is not a pass over it."""

import ast
import builtins
from collections import defaultdict

from grader.authoring.inference.syntax import assigned, fields
from grader.inside.effects import callee

Definition = ast.FunctionDef | ast.ClassDef
Assignment = ast.Assign | ast.AnnAssign
Values = dict[str, ast.expr | None]


class Index:
    """Each list is from the top down."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.own: set[Definition] = set()
        """Every function and class, at any depth."""
        self.variables: set[str] = set()
        """The names that it assigns outside any function."""
        self.not_variables = set(vars(builtins))
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self.calls: dict[str, list[ast.Call]] = defaultdict(list)
        self.assignments: dict[str, list[Assignment]] = defaultdict(list)
        """Those at the top level."""
        self.attached: dict[str, dict[str, ast.FunctionDef]] = defaultdict(dict)
        """For each class, the methods that are given to it later."""
        self._options: Values = {}
        self.settings: list[Values] = [self._options]
        """Its command-line options, each class's fields, and each dict or object that it makes."""
        self.strings: list[str] = []
        self.imports: list[ast.Import | ast.ImportFrom] = []
        self._functions: dict[str, ast.FunctionDef] = {}
        for statement in body:
            if isinstance(statement, Definition):
                self.definitions[statement.name].append(statement)
            for one in statement.body if isinstance(statement, ast.If) else [statement]:
                self._note_statement(one)
            for node in ast.walk(statement):
                self._note(node, isinstance(statement, Definition))

    def _note_statement(self, node: ast.stmt) -> None:
        match node:
            case ast.FunctionDef():
                self._functions[node.name] = node
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                self.assignments[name].append(node)
            case ast.Assign([ast.Tuple()]):
                for target, value in assigned([node]):
                    if not isinstance(target, ast.Tuple):
                        self._note_statement(ast.copy_location(ast.Assign([target], value), node))
            case ast.Assign([ast.Attribute(ast.Name(owner), name)], ast.Name(function)):
                if function in self._functions:
                    self.attached[owner][name] = self._functions[function]

    def _note(self, node: ast.AST, is_inside: bool) -> None:
        match node:
            case ast.Name(ctx=ast.Store()) if not is_inside:
                self.variables.add(node.id)
            case ast.Call():
                self.calls[callee(node.func)].append(node)
                self._note_settings(node)
            case ast.FunctionDef():
                self.own.add(node)
            case ast.ClassDef():
                self.own.add(node)
                self.settings.append(fields(node))
            case ast.Dict(keys, values):
                texts = (str(getattr(key, "value", "")) for key in keys)
                self.settings.append(dict(zip(texts, values, strict=True)))
            case ast.Constant(str(text)):
                self.strings.append(text)
            case ast.Import(names) | ast.ImportFrom(names=names):
                self.imports.append(node)
                self.not_variables |= {one.asname or one.name.partition(".")[0] for one in names}

    def _note_settings(self, call: ast.Call) -> None:
        given: Values = {one.arg: one.value for one in call.keywords if one.arg}
        match callee(call.func), call.args:
            case name, [] if name == "dict" or name[:1].isupper():
                self.settings.append(given)
            case "add_argument", [*_, ast.Constant(str(option))]:
                self._options[option.lstrip("-").replace("-", "_")] = given.get("default")

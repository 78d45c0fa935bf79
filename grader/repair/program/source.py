"""A student's file as text and syntax tree, with the place of each node in the text."""

import ast
import bisect
import functools
import io
import re
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

MAX_BYTES = 200_000
_MAX_DEPTH = 60
_LINE_END = re.compile(r"\r\n|\r|\n")

CONDITIONAL, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(1, 11)
"""How tightly each kind of expression binds."""
_BINDS: dict[type, int] = {
    **dict.fromkeys([ast.Lambda, ast.IfExp, ast.NamedExpr], CONDITIONAL),
    ast.Or: OR,
    ast.And: AND,
    ast.Not: NOT,
    ast.Pow: POWER,
    **dict.fromkeys([ast.Compare, ast.BitOr, ast.BitAnd, ast.BitXor], COMPARISON),
    **dict.fromkeys([ast.Add, ast.Sub, ast.LShift, ast.RShift], SUM),
    **dict.fromkeys([ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult], PRODUCT),
    **dict.fromkeys([ast.USub, ast.UAdd, ast.Invert], SIGN),
}
SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Pow: "**",
    ast.BitXor: "^",
    ast.MatMult: "@",
    ast.Mod: "%",
    ast.And: "and",
    ast.Or: "or",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}


def encoding_of(data: bytes) -> str:
    """The one that Python reads the file in. Raises `SyntaxError` as Python would."""
    return tokenize.detect_encoding(io.BytesIO(data).readline)[0]


def parse(text: str) -> ast.Module:
    """Raises `SyntaxError`, also for a text that is nested too deeply to be parsed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error)) from error


def binding(node: ast.AST) -> int:
    is_operation = isinstance(node, ast.BinOp | ast.UnaryOp | ast.BoolOp)
    return _BINDS.get(type(getattr(node, "op", None) if is_operation else node), ATOM)


@functools.lru_cache(maxsize=4096)
def bracketed(text: str, level: int) -> str:
    """An expression, in brackets if it binds less tightly than `level`."""
    if not level or text.replace(".", "_").isidentifier():
        return text
    try:
        statement: Any = parse(f"({text}\n)").body[0]
    except SyntaxError:
        return text
    is_enclosed = statement.value.col_offset > 1
    return text if is_enclosed or binding(statement.value) >= level else f"({text})"


def dotted(node: ast.AST) -> str | None:
    """The text of a name, or of a chain of attributes such as `self.alpha`."""
    if isinstance(node, ast.Attribute):
        return (owner := dotted(node.value)) and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def word(name: str) -> str:
    """What `self.alpha`, `agent.alpha` and `alpha` have in common."""
    return name.rpartition(".")[2]


def base_of(node: ast.AST) -> ast.AST:
    """For `q[s][a]` that is `q`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node


def indices(entry: ast.AST) -> list[ast.expr]:
    """Both `q[s][a]` and `q[s, a]` give `s` and `a`."""
    if not isinstance(entry, ast.Subscript):
        return []
    return [*indices(entry.value), *getattr(entry.slice, "elts", [entry.slice])]


def called(node: ast.AST) -> str:
    """For a call, the last word of the function's name: "max" for `np.max(row)` and `row.max()`."""
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def variables(node: ast.AST) -> Iterator[ast.expr]:
    """The names and chains of attributes in a node. For `q.max()` that is `q`."""
    if isinstance(node, ast.expr) and dotted(node):
        yield node
        return
    for child in ast.iter_child_nodes(node):
        is_method = isinstance(child, ast.Attribute) and getattr(node, "func", None) is child
        yield from variables(child.value if is_method else child)  # type: ignore[attr-defined]


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, text
        self._starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
        self.newline = match[0] if (match := _LINE_END.search(text)) else "\n"

    @cached_property
    def tree(self) -> ast.Module:
        """Empty if the text is not Python, or is nested too deeply to be walked safely."""
        try:
            tree = parse(self.text)
        except SyntaxError:
            return ast.Module([], [])
        level: list[ast.AST] = [tree]
        for _ in range(_MAX_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        return ast.Module([], []) if level else tree

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def call_counts(self) -> Counter[str]:
        return Counter(map(called, self.parents))

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def line_start(self, line: int) -> int:
        return self._starts[line - 1] if line <= len(self._starts) else len(self.text)

    def line_at(self, offset: int) -> int:
        return bisect.bisect_right(self._starts, offset)

    def line(self, number: int) -> str:
        return self.text[self.line_start(number) : self.line_start(number + 1)]

    def span(self, node: Any) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST, level: int = 0) -> str:
        """A node's text, in brackets if it binds less tightly than `level`."""
        start, end = self.span(node)
        text = self.text[start:end]
        return f"({text})" if binding(node) < level else text

    def level_at(self, node: ast.AST) -> int:
        """How tightly an expression must bind to stand in the node's place."""
        parent, (start, end) = self.parents.get(node), self.span(node)
        before, after = self.text[max(0, start - 80) : start], self.text[end : end + 80]
        if before.rstrip().endswith("(") and after.lstrip().startswith(")"):
            return 0
        if isinstance(parent, ast.BinOp):
            is_loose = node is parent.left or isinstance(parent.op, ast.Add | ast.Mult)
            return binding(parent) + (not is_loose or isinstance(parent.op, ast.Pow))
        if isinstance(parent, ast.UnaryOp | ast.BoolOp):
            return binding(parent)
        if isinstance(parent, ast.Compare):
            return SUM
        if isinstance(parent, ast.IfExp | ast.comprehension):
            return OR
        is_owner = isinstance(parent, ast.Attribute | ast.Subscript) and node is parent.value
        return ATOM if is_owner else 0

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        """The statement with those before and after it at its own depth."""
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(value for value in fields if isinstance(value, list) and statement in value)

    def indent(self, statement: ast.stmt) -> str:
        line = self.line(statement.lineno)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def stands_alone(self, statement: ast.stmt) -> bool:
        """Whether it has its lines to itself, so that they can be moved or deleted whole."""
        start, end = self.span(statement)
        first, last = self.lines_span(statement)
        before, after = self.text[first:start], self.text[end:last].strip()
        is_elif = self.text.startswith("elif", start) and isinstance(statement, ast.If)
        return not before.strip() and after[:1] in ("", "#") and not is_elif

    def lines_span(self, statement: ast.stmt) -> tuple[int, int]:
        last = statement.end_lineno or statement.lineno
        return self.line_start(statement.lineno), self.line_start(last + 1)

    def _offset(self, line: int, column: int) -> int:
        """The syntax tree counts columns in bytes of UTF-8."""
        start = self._starts[line - 1]
        if self.text[start : start + column].isascii():
            return start + column
        return start + len(self.line(line).encode()[:column].decode())

"""The algebra of a schedule: from one change of a rate to its value after any number of them."""

import ast
import re

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
SIGNS |= {ast.FloorDiv: "//", ast.Mod: "%"}
PREVIOUS = "previous"
"""In the formula for one change, the value before it."""


class Unreadable(Exception):
    """It changes in a way that no formula here describes."""


def repeated(node: ast.expr, start: str, count: str) -> str:
    def is_previous(one: ast.expr) -> bool:
        return PREVIOUS in ast.unparse(one)

    match node:
        case ast.Call(ast.Name("max" | "min" as name), [first, second]):
            inner, bound = (first, second) if is_previous(first) else (second, first)
            if not is_previous(bound):
                return f"{name}({ast.unparse(bound)}, {repeated(inner, start, count)})"
        case ast.IfExp(ast.Compare(left, [ast.Gt() | ast.GtE()], [bound]), changed, otherwise):
            if is_previous(left) and ast.unparse(otherwise) in (PREVIOUS, ast.unparse(bound)):
                return f"max({ast.unparse(bound)}, {repeated(changed, start, count)})"
        case ast.BinOp(left, ast.Mult() | ast.Add() as sign, right) if is_previous(right):
            if not is_previous(left):
                return repeated(ast.BinOp(right, sign, left), start, count)
        case ast.BinOp(ast.Name("previous"), sign, by) if not is_previous(by):
            amount, text = f"({ast.unparse(by)})", SIGNS[type(sign)]
            if text in "+-*/" and not re.search(r"\b(episode|step|visits)\b", amount):
                return f"({start} {text} {amount} {'*' if text in '+-' else '**'} {count})"
    raise Unreadable


def tidy(formula: str) -> str:
    tree = _Simplifier().visit(ast.parse(formula, mode="eval"))
    return ast.unparse(tree)


class _Simplifier(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.BinOp(kept, ast.Add() | ast.Sub(), ast.Constant(0)):
                return kept
            case ast.BinOp(ast.Constant(int(left)), ast.Sub(), ast.Constant(int(right))):
                return ast.Constant(left - right)
            case ast.BinOp(ast.Constant(int(left)), ast.FloorDiv(), ast.Constant(int(right))) if (
                right
            ):
                return ast.Constant(left // right)
            case ast.BinOp(kept, ast.Sub(), ast.Constant(int(number))) if number < 0:
                return ast.BinOp(kept, ast.Add(), ast.Constant(-number))
            case ast.BinOp(ast.Constant(0), ast.Add(), kept):
                return kept
            case ast.BinOp(ast.Constant(1), ast.Mult(), kept):
                return kept
        return node

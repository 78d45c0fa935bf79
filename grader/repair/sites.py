"""The statements that a traced run executed, each with the names that it can use."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.repair import roles
from grader.repair.edits import Edit, Program, Splice, splice
from grader.repair.roles import Scope, Trace
from grader.repair.source import Source, bracketed, called, dotted, variables
from grader.sandbox.hurdles import Aspect

_MAX_QUOTE = 60
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_RANDOM = {"random", "rand", "randn", "randint", "randrange", "choice", "choices", "sample"}
_RANDOM |= {"uniform", "integers", "binomial", "random_sample", "multinomial"}
LOOPS = (ast.For, ast.While)


def word(name: str) -> str:
    """What `self.alpha`, `agent.alpha` and `alpha` have in common."""
    return name.rpartition(".")[2]


def is_random(node: ast.AST) -> bool:
    return any(called(inner) in _RANDOM for inner in ast.walk(node))


@dataclass(frozen=True, eq=False)
class Site:
    """A simple statement, or the first line of a compound one."""

    node: ast.stmt
    source: Source
    scope: Scope
    survey: "Survey"

    @cached_property
    def function(self) -> ast.FunctionDef | None:
        around = self.source.ancestors(self.node)
        return next((one for one in around if isinstance(one, ast.FunctionDef)), None)

    @cached_property
    def loop(self) -> ast.For | ast.While | None:
        return next(
            (one for one in self.source.ancestors(self.node) if isinstance(one, LOOPS)), None
        )

    @cached_property
    def parts(self) -> list[ast.AST]:
        node = self.node
        if isinstance(node, ast.If | ast.While):
            return [node.test]
        if isinstance(node, ast.For):
            return [node.target, node.iter]
        return [] if hasattr(node, "body") else [node]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """All within its parts, but for formatted strings, whose places Python does not give."""
        found, waiting = [], self.parts[::-1]
        while waiting:
            node = waiting.pop()
            if not isinstance(node, ast.JoinedStr):
                found.append(node)
                waiting += reversed(list(ast.iter_child_nodes(node)))
        return found

    @cached_property
    def variables(self) -> list[Any]:
        own = set(self.nodes)
        return [one for part in self.parts for one in variables(part) if one in own]

    @cached_property
    def calls(self) -> set[str]:
        return set(filter(None, map(called, self.nodes)))

    @cached_property
    def reads(self) -> set[str]:
        adjusted = getattr(self.node, "target", None) if type(self.node) is ast.AugAssign else None
        read = (one for one in self.variables if isinstance(one.ctx, ast.Load) or one is adjusted)
        return set(filter(None, map(dotted, read)))

    @cached_property
    def writes(self) -> set[str]:
        """The names that it assigns, or whose contents it changes."""
        names = set()
        for node in self.nodes:
            if isinstance(getattr(node, "ctx", None), ast.Store):
                names.add(dotted(base_of(node)))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                names.add(dotted(base_of(getattr(node.value.func, "value", node))))
        return {name for name in names if name and name not in ("_", "self")}

    @cached_property
    def roles_read(self) -> set[str]:
        return {role for name in self.reads for role in self.scope.roles.get(name, ())}

    @property
    def target(self) -> ast.expr | None:
        """What an assignment with a single target assigns to."""
        if isinstance(self.node, ast.Assign):
            return self.node.targets[0] if len(self.node.targets) == 1 else None
        return self.node.target if isinstance(self.node, ast.AugAssign | ast.AnnAssign) else None

    @property
    def start(self) -> int:
        return self.source.span(self.node)[0]

    def family(self, name: str | None) -> str | None:
        """Such as "state" or "rate", for a name that has such a role in most of its function."""
        return self.survey.families.get(_home(self, name)) if name else None

    def kind(self, node: ast.AST) -> str:
        return self.scope.kinds.get(dotted(node) or "", "")

    def named(self, role: str) -> str | None:
        """The best name for a role here: one that the statement uses already, if there is one."""
        names = sorted(self.scope.holding(role), key=lambda name: self._preference(name, role))
        return names[0] if names else None

    def names_of(self, family: str) -> list[str]:
        return [name for name in self.scope.kinds if self.family(name) == family]

    def is_index(self, node: ast.AST) -> bool:
        """Whether the node is, or is part of, an index or an argument of `range`."""
        for parent in self.source.ancestors(node):
            if getattr(parent, "slice", None) is node or called(parent) == "range":
                return True
            node = parent
        return False

    def quote(self, node: ast.AST) -> str:
        """The student's own text, on one short line."""
        text = re.sub(r"\s+", " ", self.source.of(node)).replace("`", "'")
        return text if len(text) <= _MAX_QUOTE else text[: _MAX_QUOTE - 3] + "..."

    def replacing(self, node: ast.AST, text: str) -> Splice:
        is_expression = isinstance(node, ast.expr)
        text = bracketed(text, self.source.level_at(node)) if is_expression else text
        return splice(self.source, *self.source.span(node), text)

    def change(self, node: ast.AST, text: str, kind: str, cost: float, **facts: str) -> Edit:
        """The edit that puts `text` in place of one of its nodes."""
        one = self.replacing(node, text)
        facts = {"old": self.quote(node)} | facts
        return Edit(self.source.name, (one,), kind, cost, (one.start,), facts)

    def edit(self, splices: Iterable[Splice], kind: str, cost: float, **facts: str) -> Edit:
        """An edit for which this statement is to blame."""
        facts = {"old": self.quote(self.parts[-1] if self.parts else self.node)} | facts
        return Edit(self.source.name, tuple(sorted(splices)), kind, cost, (self.start,), facts)

    def _preference(self, name: str, role: str) -> tuple[bool, bool, bool]:
        is_alike = self.family(name) == roles.FAMILIES.get(role, self.family(name))
        return not is_alike, name not in self.reads, name not in self.survey.used_in(self.function)


def base_of(node: ast.AST) -> ast.AST:
    """For `q[s][a]` that is `q`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node


def _home(site: Site, name: str) -> tuple[object, str]:
    """An attribute is the same variable in every method, but a local name is its function's."""
    return (None if name.startswith("self.") else site.function), name


class Survey:
    """What a traced run shows of a program."""

    def __init__(
        self,
        program: Program,
        trace: Trace,
        parameters: Mapping[str, float],
        aspect: Aspect,
        crash: Sequence[tuple[str, int]] = (),
        error: str = "",
    ) -> None:
        """`crash` is the traceback, outermost first, and `error` the exception's words."""
        self.program, self.trace, self.parameters = program, trace, parameters
        self.aspect, self.crash, self.error = aspect, crash, error
        self.has_crashed = aspect in (Aspect.CRASH, Aspect.ANSWER)
        self._scopes = {(one.file, one.line): Scope(one, trace, parameters) for one in trace.lines}
        self.sites = [site for source in program.sources.values() for site in self._find(source)]
        self.at = {site.node: site for site in self.sites}
        self._inside: dict[ast.AST | None, list[Site]] = defaultdict(list)
        for site in self.sites:
            self._inside[site.function].append(site)

    def inside(self, function: ast.AST | None) -> list[Site]:
        return self._inside[function]

    def within(self, statement: ast.AST) -> list[Site]:
        return [self.at[node] for node in ast.walk(statement) if node in self.at]

    def used_in(self, function: ast.AST | None) -> set[str]:
        return {name for site in self.inside(function) for name in site.reads}

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        """All that the student defined, whether or not they ran."""
        nodes = (node for source in self.program.sources.values() for node in source.parents)
        return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}

    @cached_property
    def families(self) -> dict[tuple[object, str], str]:
        votes: dict[tuple[object, str], Counter[str | None]] = defaultdict(Counter)
        for site in self.sites:
            weight = len(site.scope.traced.visits)
            for name, held in site.scope.roles.items():
                families = dict.fromkeys(self._family(role) for role in held)
                votes[_home(site, name)].update(dict.fromkeys(families, weight))
                votes[_home(site, name)][None] += 0 if held else weight // 3
        return {home: one for home, count in votes.items() if (one := count.most_common(1)[0][0])}

    def is_idle(self, site: Site, name: str) -> bool:
        """Whether no calculation uses the name, nor any other name for the same parameter."""
        held = set(site.scope.roles.get(name, ())) & self.parameters.keys()
        if held and site.family(name) == "rate":
            return not held & self._calculated_with
        is_own = name.startswith("self.") or name in self._written
        return is_own and word(name) not in self._read

    @cached_property
    def _read(self) -> set[str]:
        return {word(name) for site in self.sites for name in site.reads}

    @cached_property
    def _written(self) -> set[str]:
        given = (one.arg for function in self.functions.values() for one in function.args.args)
        return {*given, *(name for site in self.sites for name in site.writes)}

    @cached_property
    def _calculated_with(self) -> set[str]:
        calculations = (ast.BinOp, ast.Compare, ast.AugAssign)
        return {
            role
            for site in self.sites
            for node in site.variables
            if isinstance(site.source.parents[node], calculations)
            for role in site.scope.roles.get(dotted(node) or "", ())
        }

    def _family(self, role: str) -> str:
        return roles.FAMILIES.get(role) or (
            "count" if type(self.parameters[role]) is int else "rate"
        )

    def _find(self, source: Source) -> Iterator[Site]:
        statements = (node for node in source.parents if isinstance(node, ast.stmt))
        for node in sorted(statements, key=lambda node: (node.lineno, node.col_offset)):
            last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno or 0
            lines = range(node.lineno, max(node.lineno, last) + 1)
            scope = next(filter(None, (self._scopes.get((source.name, n)) for n in lines)), None)
            if scope and not isinstance(node, _DEFINITIONS):
                yield Site(node, source, scope, self)

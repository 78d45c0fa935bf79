"""The statements that a traced run executed, each with the names that it can use."""

import ast
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from grader.repair.program import roles
from grader.repair.program.edits import Edit, Place, Splice, splice
from grader.repair.program.flow import Key, own_parts
from grader.repair.program.roles import Scope
from grader.repair.program.source import Source, base_of, bracketed, called, dotted, variables

if TYPE_CHECKING:
    from grader.repair.program.survey import Survey

_MAX_QUOTE = 60
_RANDOM = {"random", "rand", "randn", "randint", "randrange", "choice", "choices", "sample"}
_RANDOM |= {"uniform", "integers", "binomial", "random_sample", "multinomial"}
LOOPS = (ast.For, ast.While)
EXITS = (ast.Break, ast.Continue, ast.Return)


def quoted(text: str) -> str:
    """The student's own text, on one short line."""
    text = re.sub(r"\s+", " ", text).replace("`", "'")
    return text if len(text) <= _MAX_QUOTE else text[: _MAX_QUOTE - 3] + "..."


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
    def around(self) -> list[ast.AST]:
        """What encloses it, from the inside out."""
        return list(self.source.ancestors(self.node))

    @cached_property
    def function(self) -> ast.FunctionDef | None:
        return next((one for one in self.around if isinstance(one, ast.FunctionDef)), None)

    @cached_property
    def loops(self) -> list[ast.For | ast.While]:
        return [one for one in self.around if isinstance(one, LOOPS)]

    @property
    def loop(self) -> ast.For | ast.While | None:
        return self.loops[0] if self.loops else None

    @cached_property
    def parts(self) -> list[ast.AST]:
        return own_parts(self.node)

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

    @property
    def draws(self) -> bool:
        return not _RANDOM.isdisjoint(self.calls)

    @property
    def steps(self) -> bool:
        """Whether it takes a step in the environment. An agent's own `step` may learn instead."""
        return "step" in self.calls and not isinstance(self.node, ast.Expr)

    @cached_property
    def reads(self) -> set[str]:
        adjusted = getattr(self.node, "target", None) if type(self.node) is ast.AugAssign else None
        read = (one for one in self.variables if isinstance(one.ctx, ast.Load) or one is adjusted)
        return set(filter(None, map(dotted, read)))

    @cached_property
    def writes(self) -> set[str]:
        """The names that it assigns, or whose contents it changes."""
        names, inner = set(), (one for one in self.nodes if isinstance(one, ast.comprehension))
        own = {node for one in inner for node in ast.walk(one.target)}
        for node in self.nodes:
            if isinstance(getattr(node, "ctx", None), ast.Store) and node not in own:
                names.add(dotted(base_of(node)))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                names.add(dotted(base_of(getattr(node.value.func, "value", node))))
        return {name for name in names if name and name not in ("_", "self")}

    @cached_property
    def roles_read(self) -> set[str]:
        held = {role for name in self.reads for role in self.scope.roles.get(name, ())}
        entries = (one for one in self.nodes if isinstance(one, ast.Subscript))
        spelt = {ast.unparse(one) for one in entries} if self._settings else set()
        return held | {role for role, text in self._settings.items() if text in spelt}

    @cached_property
    def _settings(self) -> dict[str, str]:
        """The rates that are kept in a dict, each as it is looked up: `config['alpha']`."""
        return {
            role: f"{name}[{key!r}]"
            for name in self.scope.bound
            for key in self.scope.kinds[name].partition(": ")[2].split()
            if key.isidentifier()
            if type(self.survey.parameters.get(role := roles.suggested_by(key))) is float
        }

    @property
    def target(self) -> ast.expr | None:
        """What an assignment with a single target assigns to."""
        if isinstance(self.node, ast.Assign):
            return self.node.targets[0] if len(self.node.targets) == 1 else None
        return self.node.target if isinstance(self.node, ast.AugAssign | ast.AnnAssign) else None

    @property
    def value(self) -> ast.expr | None:
        """What it assigns or returns."""
        return getattr(self.node, "value", None)

    @property
    def start(self) -> int:
        return self.source.span(self.node)[0]

    @cached_property
    def place(self) -> Place:
        return self.source.name, self.survey.program.original_line(self.source.name, self.start)

    def key(self, name: str) -> Key:
        return self.survey.flow.key(self.function, name)

    def family(self, name: str | None) -> str | None:
        """Such as "state" or "rate", for a name that has such a role in most of its function."""
        return self.survey.families.get(self.key(name)) if name else None

    def kind(self, node: ast.AST) -> str:
        return self.kind_of(dotted(node) or "")

    def kind_of(self, name: str) -> str:
        """Also for a name that is first assigned here."""
        kind = self.survey.kinds.get(self.key(name), "")
        return kind if kind == "float" else self.scope.kinds.get(name, kind)

    def is_idle(self, name: str) -> bool:
        return self.survey.is_idle(self, name)

    def named(self, role: str) -> str | None:
        """The best name for a role here: one that the statement uses already, if there is one."""
        setting = self._settings.get(role)
        if setting and "['" not in self.source.text:
            setting = setting.replace("'", '"')
        held = [name for name in self.scope.holding(role) if not self.is_astray(name)]
        return min(held, key=lambda name: self._preference(name, role), default=setting)

    def is_astray(self, name: str) -> bool:
        """Whether it is named like alpha or epsilon, but does not even begin with that value."""
        survey, values = self.survey, self.scope.values.get(name, ())
        rates = set(self.scope.roles.get(name, ())) & (roles.USUAL_NAMES.keys() - survey.schedules)
        given = (survey.parameters[rate] for rate in rates)
        return any(not (math.isnan(one) or one in values) for one in given)

    def names_of(self, family: str) -> list[str]:
        return [name for name in self.scope.bound if self.family(name) == family]

    def is_index(self, node: ast.AST) -> bool:
        """Whether the node is, or is part of, an index or an argument of `range`."""
        for parent in self.source.ancestors(node):
            if getattr(parent, "slice", None) is node or called(parent) == "range":
                return True
            node = parent
        return False

    def quote(self, node: ast.AST) -> str:
        return quoted(self.source.of(node))

    def replacing(self, node: ast.AST, text: str) -> Splice:
        is_expression = isinstance(node, ast.expr)
        text = bracketed(text, self.source.level_at(node)) if is_expression else text
        (start, end), whole = self.source.span(node), self.source.text
        is_operand = isinstance(self.source.parents.get(node), ast.BinOp)
        is_plain = is_operand and text.replace(".", "_").isidentifier()
        spare = is_plain and whole[start - 1 : start] + whole[end : end + 1] == "()"
        return splice(self.source, start - spare, end + spare, text)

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

"""What a traced run shows of a program as a whole."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.repair.program import roles
from grader.repair.program.edits import Program
from grader.repair.program.flow import Flow, Key
from grader.repair.program.roles import Scope, Trace
from grader.repair.program.sites import Site
from grader.repair.program.source import Source, called, dotted
from grader.sandbox.hurdles import Aspect

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_MAX_SITES, _MAX_NODES = 250, 200
"""They bound our own work on a program that is far larger than homework."""
_DECISIVE = 5
"""A name that has a role at so many visits, with changing values, does not have it by chance."""
_OF_THE_UPDATE = {"alpha", "gamma", "lam"}
_OFTEN_UNUSED = {"_", "self", "info", "done", "truncated"}


@dataclass(eq=False)
class Survey:
    program: Program
    trace: Trace
    parameters: Mapping[str, float]
    aspect: Aspect
    crash: Sequence[tuple[str, int]]
    """The traceback, outermost first."""
    error: str
    """The exception's own words."""
    formula: str
    schedules: Mapping[str, str]
    """The task's formulas for alpha and epsilon."""

    def __post_init__(self) -> None:
        self.has_crashed = self.aspect in (Aspect.CRASH, Aspect.ANSWER)
        self.is_planner = "alpha" not in self.parameters
        self.has_returns = "G" in self.formula
        self.flow = Flow(self.program.sources.values())
        self.functions = self.flow.functions
        lines = self.trace.lines
        self._scopes = {(n.file, n.line): Scope(n, self.trace, self.parameters) for n in lines}
        found = [site for source in self.program.sources.values() for site in self._in(source)]
        busiest = set(sorted(found, key=lambda site: -site.scope.traced.count)[:_MAX_SITES])
        self.sites = [site for site in found if site in busiest and len(site.nodes) <= _MAX_NODES]
        self.at: dict[ast.AST, Site] = {site.node: site for site in self.sites}
        self._within: dict[ast.AST | None, list[Site]] = defaultdict(list)
        self._inside: dict[ast.AST | None, list[Site]] = defaultdict(list)
        for site in self.sites:
            self._inside[site.function].append(site)
            for node in (site.node, *site.around):
                self._within[node].append(site)

    def inside(self, function: ast.AST | None) -> list[Site]:
        """A function's own statements, without those of the functions that it defines."""
        return self._inside[function]

    def within(self, statement: ast.AST | None) -> list[Site]:
        return self._within[statement]

    def used_in(self, function: ast.AST | None) -> set[str]:
        return {name for site in self.inside(function) for name in site.reads}

    def written_in(self, statement: ast.AST | None) -> set[str]:
        return {name for site in self.within(statement) for name in site.writes}

    @cached_property
    def kinds(self) -> dict[Key, str]:
        """A sum that begins as the whole number 0 counts as a float."""
        kinds: dict[Key, str] = {}
        for site in self.sites:
            for name, kind in site.scope.kinds.items():
                if kinds.get(key := site.key(name)) != "float" and kind != "NoneType":
                    kinds[key] = kind
        return kinds

    @cached_property
    def families(self) -> dict[Key, str]:
        votes: dict[Key, Counter[str | None]] = defaultdict(Counter)
        for site in self.sites:
            weight = len(site.scope.traced.visits)
            for name, held in site.scope.roles.items():
                count = votes[site.key(name)]
                is_varied = weight >= _DECISIVE and len(set(site.scope.values[name])) > 2
                for family in dict.fromkeys(map(self._family, held)):
                    count[family] += weight * (_DECISIVE if is_varied else 1)
                count[None] += 0 if held else weight // 3
        found = {key: one for key, count in votes.items() if (one := count.most_common(1)[0][0])}
        for site in (
            one for one in self.sites if "range" in one.calls and type(one.node) is ast.For
        ):
            for key in map(site.key, site.writes):  # It begins at 0, and so may an episode.
                if found.get(key) == "state":
                    del found[key]
        for site in (one for one in self.sites if one.steps):  # A few visits can mislead.
            names = map(dotted, getattr(site.target, "elts", ()))
            results = zip(names, ("state", "reward", "flag"), strict=False)
            found |= {site.key(name): one for name, one in results if name and name != "_"}
        for site in (one for one in self.sites if isinstance(one.node, ast.Return)):
            name = dotted(site.value or site.node) or ""
            if roles.NEXT_ACTION in site.scope.roles.get(name, ()):
                found.setdefault(site.key(name), "action")
        for site in self.sites:  # A copy that has gone stale has lost its role, but not its family.
            copy, original = (dotted(one or site.node) for one in (site.target, site.value))
            if copy and original and found.get(site.key(original)) in ("state", "action"):
                found.setdefault(site.key(copy), found[site.key(original)])
        return found

    def is_idle(self, site: Site, name: str) -> bool:
        """Whether nothing uses the name, or no calculation uses the rate that it holds."""
        key, family = site.key(name), site.family(name)
        held = set(site.scope.roles.get(name, ())) & self.parameters.keys()
        is_own = key[0] is not None or name.startswith("self.")
        if family == "rate" and held:
            is_lost = is_own and not self.flow.uses[key]
            return all(map(self.is_wanted, held)) and (
                is_lost or not (self.has_crashed or held & self._calculated_with)
            )
        is_usual = name in _OFTEN_UNUSED or family == "size" or self.may_be_unused(site, name)
        return is_own and not (is_usual or self.flow.uses[key] or self.is_left_over(site, name))

    def is_left_over(self, site: Site, name: str) -> bool:
        """Whether it only counted the rounds of loops that the statement is not in."""
        writers = [one for one in self.inside(site.function) if name in one.writes]
        ended = (
            type(one.node) is ast.For and one.node not in (site.node, *site.loops)
            for one in writers
        )
        return bool(writers) and all(ended)

    def may_be_unused(self, site: Site, name: str) -> bool:
        """Right code has counts that it only prints, and a right planner may ignore `done`."""
        key, kind = site.key(name), site.kind_of(name)
        is_tally = key in self._tallies and kind.startswith(("int", "array", "dict", "list"))
        is_counter = key in self._counters or site.family(name) == "episode"
        return is_tally or is_counter or (kind == "bool" and self.is_planner)

    def is_wanted(self, rate: str) -> bool:
        """Whether a rate has a part in what is going wrong."""
        if self.has_crashed:
            return True
        if self.is_planner:
            return rate == "gamma"
        if self.aspect is Aspect.CHOICE:
            return rate not in _OF_THE_UPDATE
        return rate in _OF_THE_UPDATE or rate in self.formula

    @cached_property
    def _counters(self) -> set[Key]:
        """Those of the loops that only repeat something, such as an episode or a sweep."""
        loops = (one for one in self.sites if isinstance(one.node, ast.For))
        ranges = (one for one in loops if one.calls & {"range", "trange", "count"})
        counting = (one for one in ranges if not _goes_through_items(one))
        return {site.key(name) for site in counting for name in site.writes}

    @cached_property
    def _tallies(self) -> set[Key]:
        ones = (
            s for s in self.sites if getattr(getattr(s.value, "right", s.value), "value", 0) == 1
        )
        adding = (one for one in ones if one.target and one.writes <= one.reads)
        return {site.key(name) for site in adding for name in site.writes}

    @cached_property
    def _calculated_with(self) -> set[str]:
        def calculates(parent: ast.AST) -> bool:
            is_own = called(parent) in self.functions or called(parent)[:1].isupper()
            is_library = isinstance(parent, ast.Call) and not is_own
            operations = (ast.BinOp, ast.Compare, ast.AugAssign, ast.UnaryOp)
            return isinstance(parent, operations) or is_library

        return {
            role
            for site in self.sites
            for node in site.variables
            if calculates(site.source.parents[node])
            for role in site.scope.roles.get(dotted(node) or "", ())
        }

    def _family(self, role: str) -> str:
        if family := roles.FAMILIES.get(role):
            return family
        return "count" if type(self.parameters[role]) is int else "rate"

    def _in(self, source: Source) -> Iterator[Site]:
        statements = (node for node in source.parents if isinstance(node, ast.stmt))
        for node in sorted(statements, key=lambda node: (node.lineno, node.col_offset)):
            last = node.body[0].lineno - 1 if hasattr(node, "body") else node.end_lineno or 0
            lines = range(node.lineno, max(node.lineno, last) + 1)
            scope = next(filter(None, (self._scopes.get((source.name, n)) for n in lines)), None)
            if scope and not isinstance(node, _DEFINITIONS):
                yield Site(node, source, scope, self)


def _goes_through_items(loop: Site) -> bool:
    """Whether it counts states, actions, or the items of a list."""
    return "len" in loop.calls or "size" in map(loop.family, loop.reads)

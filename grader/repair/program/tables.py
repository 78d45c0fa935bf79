"""How the student spells an entry of their table, so that we can spell any other the same way."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from grader.repair.program import roles
from grader.repair.program.borrowing import has_numpy, numpy_name
from grader.repair.program.edits import Splice, spliced
from grader.repair.program.flow import names_in, parameters
from grader.repair.program.sites import Site
from grader.repair.program.source import base_of, called, dotted, indices, variables, word
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import stores, updates

_EACH = "choice"
"""Our name for each action in turn."""
_BUILT_IN = {"self", "range", "len", "list"}


def writes_entry(site: Site) -> bool:
    is_of_a_policy = "epsilon" in site.roles_read and "alpha" not in site.roles_read
    return isinstance(site.target, ast.Subscript) and not is_of_a_policy and updates(site)


@dataclass(frozen=True)
class Table:
    site: Site
    entry: ast.expr
    has_actions: bool

    @classmethod
    def find(cls, survey: Survey, has_actions: bool) -> Self | None:
        """From the statement that looks most like an update."""

        def likeness(site: Site) -> int:
            assert site.target and isinstance(site.node, ast.Assign | ast.AugAssign)
            has_state = any(site.family(name) == "state" for name in site.reads)
            is_number = not isinstance(site.node.value, ast.Tuple | ast.List | ast.Constant)
            return 2 * is_number + 2 * ("alpha" in site.roles_read) + has_state

        site = max(filter(writes_entry, survey.sites), key=likeness, default=None)
        if not (site and site.target):
            return None
        read = () if "alpha" in site.roles_read else _entries_of_the_whole(survey, has_actions)
        return cls(*next(iter(read), (site, site.target)), has_actions)

    def name_at(self, site: Site) -> str | None:
        """The table may go by another name in another function."""
        own = dotted(base_of(self.entry)) or ""
        identity = self.site.scope.values.get(own, [None])[-1]
        aliases = [name for name, seen in site.scope.values.items() if seen[-1] == identity]
        return own if own in aliases else min(aliases if own else (), key=len, default=None)

    def own_entry(self, site: Site) -> str | None:
        """The entry that is updated, as the student spells it."""
        is_usable = names_in(self.entry) <= site.scope.kinds.keys()
        return self.site.source.of(self.entry) if is_usable else None

    def at(self, site: Site, state: str, action: str | None = None) -> str | None:
        """An entry, or without `action` a row. None if it cannot be spelt at this site."""
        is_in_reach = self._getter and (self._getter.count(".") == 0 or "self" in site.scope.kinds)
        if action and is_in_reach and (site.function and site.function.name) != word(self._getter):
            return f"{self._getter}({state}, {action})"
        return self.stored_at(site, state, action)

    def stored_at(self, site: Site, state: str, action: str | None = None) -> str | None:
        """The same, but never through a function, so that it can be assigned to."""
        places, source = indices(self.entry), self.site.source
        is_row = self.has_actions and action is None
        if isinstance(row := base_of(self.entry), ast.Call) and self.has_actions:
            return self._through_a_call(site, row, state, action)
        if not (name := self.name_at(site)) or (is_row and not self._has_rows):
            return None
        of_state = places[:-1] if self.has_actions and len(places) > 1 else places
        named = [one for place in of_state for one in variables(place)]
        states = [one for one in named if self.site.family(dotted(one)) == "state"] or places[:1]
        actions = [one for one in named if self.site.family(dotted(one)) == "action"]
        if self.has_actions and len(places) == 1 and not (actions and states != places):
            if actions:  # It is one row of the table, under a name of its own.
                return None
            return f"{name}[{state}, {action}]" if action else f"{name}[{state}]"
        splices = [Splice(*source.span(one), state) for one in states]
        if is_row:
            texts = (_within(self.site, place, splices) for place in of_state)
            is_nested = isinstance(getattr(self.entry, "value", None), ast.Subscript)
            return f"{name}[{('][' if is_nested else ', ').join(texts)}]"
        for one in (actions if of_state == places else places[-1:]) if action else ():
            splices += [] if one in states else [Splice(*source.span(one), str(action))]
        splices.append(Splice(*source.span(base_of(self.entry)), name))
        return _within(self.site, self.entry, splices)

    def _through_a_call(
        self, site: Site, row: ast.Call, state: str, action: str | None
    ) -> str | None:
        """The student's own function gives a state's row, and makes it if it is new."""
        function = self.site.survey.functions.get(called(row))
        is_usable = function and ("self" in site.scope.kinds or isinstance(row.func, ast.Name))
        if not (is_usable and len(row.args) == 1) or self._getter:
            return None
        return f"{self.site.source.of(row.func)}({state})" + f"[{action}]" * bool(action)

    def values(self, site: Site, state: str) -> str | None:
        """A state's action values as a list or an array."""
        if row := self.at(site, state):
            return row
        entry, actions = self.at(site, state, _EACH), actions_of(site, state)
        return entry and actions and f"[{entry} for {_EACH} in {actions}]"

    def best(self, site: Site, state: str) -> str | None:
        """A state that has no actions is worth 0."""
        if not (row := self.values(site, state)):
            return None
        if has_numpy(site) and "array" in self._kind and not row.startswith("["):
            return f"{numpy_name(site)}.max({row})"
        may_be_empty = row.startswith("[") and "range(" not in row
        return f"max({row}, default=0.0)" if may_be_empty else f"max({row})"

    def mean(self, site: Site, state: str) -> str | None:
        row = self.values(site, state)
        if has_numpy(site):
            return row and f"{numpy_name(site)}.mean({row})"
        return row and f"sum({row}) / len({row})"

    def greedy(self, site: Site, state: str) -> str | None:
        if row := self.has_actions and self.at(site, state):
            return f"{numpy_name(site)}.argmax({row})"
        entry, actions = self.at(site, state, _EACH), actions_of(site, state)
        return entry and actions and f"max({actions}, key=lambda {_EACH}: {entry})"

    @cached_property
    def _getter(self) -> str:
        """The student's function for an entry of a dict, which may lack the key."""
        survey, table = self.site.survey, word(dotted(next(variables(self.entry))) or "")
        for function in () if "array" in self._kind else survey.functions.values():
            inside = survey.inside(function)
            is_reader = any(table in map(word, one.reads) for one in inside)
            is_plain = not any(one.roles_read & {"alpha", "gamma", "epsilon"} for one in inside)
            returns = [one for one in inside if isinstance(one.node, ast.Return)]
            if len(parameters(function)) == 2 and is_reader and is_plain and returns:
                first = inside[0].kind_of(parameters(function)[0])
                if not first.startswith(("dict", "list")):
                    return "self." * (len(function.args.args) == 3) + function.name
        return ""

    @property
    def _kind(self) -> str:
        return self.site.kind(next(variables(self.entry)))

    @property
    def _has_rows(self) -> bool:
        is_nested = isinstance(getattr(self.entry, "value", None), ast.Subscript)
        has_axes = self._kind.startswith("array") and self._kind.count(" ") > 1
        return has_axes or (is_nested and " of dict" not in self._kind)


def _entries_of_the_whole(survey: Survey, has_actions: bool) -> Iterator[tuple[Site, ast.expr]]:
    """With traces, the table may be updated as a whole, and its entries only be read."""
    for whole in (one for one in survey.sites if stores(one) and "alpha" in one.roles_read):
        for site in survey.inside(whole.function) if dotted(whole.target or whole.node) else ():
            for node in (one for one in site.nodes if isinstance(one, ast.Subscript)):
                held = [site.scope.roles.get(dotted(one) or "", ()) for one in indices(node)]
                is_entry = len(held) == 1 + has_actions and roles.STATE in held[0]
                if is_entry and dotted(base_of(node)) in whole.writes:
                    yield site, node


def actions_of(site: Site, state: str) -> str | None:
    """All of a state's actions: what the student draws one from, or else their numbers."""
    for other, listed in _lists_of_actions(site.survey):
        own = [one for one in variables(listed) if _is_a_state(other, one)]
        needed = names_in(listed) - set(map(dotted, own)) - _BUILT_IN - site.survey.functions.keys()
        if needed <= site.scope.kinds.keys() and (
            "self" in site.scope.kinds or "self" not in other.source.of(listed)
        ):
            return _within(other, listed, [Splice(*other.source.span(one), state) for one in own])
    return (size := site.named(roles.N_ACTIONS)) and f"range({size})"


def _is_a_state(site: Site, node: ast.expr) -> bool:
    name = dotted(node) or ""
    return site.family(name) == "state" or bool(
        site.function and name in parameters(site.function)[:1]
    )


def _lists_of_actions(survey: Survey) -> Iterator[tuple[Site, ast.expr]]:
    """What a random action is drawn from where the agent explores, as it was worked out."""
    for site in survey.sites:
        guard = survey.at.get(site.around[0], site)
        draws = (one for one in site.nodes if isinstance(one, ast.Call) and called(one) == "choice")
        for call in draws if "epsilon" in guard.roles_read | site.roles_read else ():
            given = call.args[0] if len(call.args) == 1 and not call.keywords else call
            given = (
                given.args[0] if isinstance(given, ast.Call) and called(given) == "list" else given
            )
            makers = (one for one in survey.inside(site.function) if one.writes == {dotted(given)})
            maker = next((one for one in makers if one.value), None)
            if given is not call and site.kind(given) != "int":
                yield (maker, maker.value) if maker and maker.value else (site, given)


def _within(site: Site, node: ast.AST, splices: list[Splice]) -> str:
    start, end = site.source.span(node)
    inside = sorted(one for one in splices if start <= one.start and one.end <= end)
    return spliced(site.source.of(node), inside, start)

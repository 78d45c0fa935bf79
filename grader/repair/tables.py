"""How the student spells an entry of their table, so that we can spell any other the same way."""

import ast
import re
from dataclasses import dataclass
from typing import Self

from grader.repair import roles
from grader.repair.borrowing import has_numpy, numpy_name
from grader.repair.edits import Splice, spliced
from grader.repair.flow import names_in, parameters
from grader.repair.sites import Site
from grader.repair.source import base_of, dotted, indices, variables
from grader.repair.survey import Survey
from grader.repair.suspicion import updates

_VALUE_GETTER = r"(?!.*action).*(value|max).*"


def writes_entry(site: Site) -> bool:
    target = site.target
    is_entry = isinstance(target, ast.Subscript) and bool(dotted(base_of(target)))
    is_of_a_policy = "epsilon" in site.roles_read and "alpha" not in site.roles_read
    return is_entry and not is_of_a_policy and updates(site)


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
        return cls(site, site.target, has_actions) if site and site.target else None

    def name_at(self, site: Site) -> str | None:
        """The table may go by another name in another function."""
        own = dotted(base_of(self.entry)) or ""
        identity = self.site.scope.values.get(own, [None])[-1]
        aliases = [name for name, seen in site.scope.values.items() if seen[-1] == identity]
        return own if own in aliases else min(aliases, key=len, default=None)

    def at(self, site: Site, state: str, action: str | None = None) -> str | None:
        """An entry, or without `action` a row. None if it cannot be spelt at this site."""
        places, source = indices(self.entry), self.site.source
        is_row = self.has_actions and action is None
        if not (name := self.name_at(site)) or (is_row and not self._has_rows):
            return None
        of_state = places[:-1] if self.has_actions and len(places) > 1 else places
        named = [one for place in of_state for one in variables(place)]
        states = [one for one in named if self.site.family(dotted(one)) == "state"] or places[:1]
        actions = [one for one in named if self.site.family(dotted(one)) == "action"]
        if self.has_actions and len(places) == 1 and not actions:  # A pair is kept in a variable.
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

    def own_entry(self, site: Site) -> str | None:
        """The entry that is updated, as the student spells it."""
        is_usable = names_in(self.entry) <= site.scope.kinds.keys()
        return self.site.source.of(self.entry) if is_usable else None

    def values(self, site: Site, state: str) -> str | None:
        """A state's action values as a list or an array."""
        if row := self.at(site, state):
            return row
        entry, n_actions = self.at(site, state, "choice"), site.named(roles.N_ACTIONS)
        is_listed = entry and n_actions
        return f"[{entry} for choice in range({n_actions})]" if is_listed else _listed(site, state)

    def best(self, site: Site, state: str) -> str | None:
        """Where the table has no rows, the student's own function for a state's value will do."""
        own = (one for one in site.survey.functions.values() if len(parameters(one)) == 1)
        getters = [one.name for one in own if re.fullmatch(_VALUE_GETTER, one.name.lower())]
        getters = getters if "self" in site.scope.kinds else []
        row = self.values(site, state)
        if row and not (getters and row == _listed(site, state)):
            return (
                f"{numpy_name(site)}." * (has_numpy(site) and "array" in self._kind) + f"max({row})"
            )
        return f"self.{getters[0]}({state})" if getters else None

    def mean(self, site: Site, state: str) -> str | None:
        row = self.values(site, state)
        if has_numpy(site):
            return row and f"{numpy_name(site)}.mean({row})"
        return row and f"sum({row}) / len({row})"

    def greedy(self, site: Site, state: str) -> str | None:
        row = self.values(site, state) if self.has_actions else None
        if row == _listed(site, state):
            return best_listed(site, state)
        return row and f"{numpy_name(site)}.argmax({row})"

    @property
    def _kind(self) -> str:
        return self.site.kind(base_of(self.entry))

    @property
    def _has_rows(self) -> bool:
        is_nested = isinstance(getattr(self.entry, "value", None), ast.Subscript)
        has_axes = self._kind.startswith("array") and self._kind.count(" ") > 1
        return has_axes or (is_nested and " of dict" not in self._kind)


def best_listed(site: Site, state: str) -> str | None:
    """The greedy action by the student's own list of values. It need not be a number."""
    row = _listed(site, state)
    if not (row and isinstance(listed := ast.parse(row, mode="eval").body, ast.ListComp)):
        return None
    over = listed.generators[0]
    actions, action, value = map(ast.unparse, (over.iter, over.target, listed.elt))
    return f"max({actions}, key=lambda {action}: {value})"


def _listed(site: Site, state: str) -> str | None:
    """The student's own list of a state's action values, from wherever in the class it is."""
    for other in (one for one in site.survey.sites if one.source is site.source):
        for node in (
            one for one in other.nodes if isinstance(one, ast.ListComp | ast.GeneratorExp)
        ):
            given = getattr(node.elt, "args", None) or indices(node.elt)
            counter = dotted(node.generators[0].target)
            if len(given) != 2 or not counter or dotted(given[1]) != counter:
                continue
            own = dotted(given[0])
            needed = names_in(node) - {own, counter, "self", "range", "len"}
            if other.family(own) in ("state", None) and own and needed <= set(site.scope.bound):
                states = (one for one in variables(node) if dotted(one) == own)
                splices = [Splice(*other.source.span(one), state) for one in states]
                return f"[{_within(other, node, splices)[1:-1]}]"
    return None


def _within(site: Site, node: ast.AST, splices: list[Splice]) -> str:
    start, end = site.source.span(node)
    inside = sorted(one for one in splices if start <= one.start and one.end <= end)
    return spliced(site.source.of(node), inside, start)

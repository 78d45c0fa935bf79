"""Follows a value back through assignments, arguments and results to where it was worked out."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from grader.repair.program.callees import callee
from grader.repair.program.flow import Key, stored_in
from grader.repair.program.sites import Site
from grader.repair.program.source import dotted, word
from grader.repair.program.survey import Survey

_MOST = 12


class Origins:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    def giving(self, site: Site, names: Iterable[str]) -> Iterator[Site]:
        """The statements that give these variables their values, or these functions' results."""
        survey = self._survey
        for name in sorted(names):
            yield from self._writers.get(site.key(name), ()) if name in site.reads else ()
            inside = survey.inside(own) if (own := survey.functions.get(word(name))) else []
            yield from list(filter(_gives_a_result, inside)) or inside[-1:]

    def behind(self, site: Site, lost: Collection[str], right: Collection[Site]) -> list[Site]:
        """Where a mistake may be that an edit of this statement only makes up for, nearest first.

        `lost` has the names that the edit stops using, and `right` what was seen to be right.
        """
        guard = self._survey.at.get(site.around[0])
        found = [site, guard] if guard and isinstance(guard.node, ast.If) and lost else [site]
        for one in found:  # The list grows by the statements that feed it.
            names = {name for name in one.reads | one.calls if not _is_known(one, name)}
            names |= {name for name in one.reads | one.calls if word(name) in lost}
            for other in () if one.steps else self.giving(one, names):
                if other not in found and other not in right and len(found) <= _MOST:
                    found.append(other)
        return found[1:]

    def taking(self, site: Site) -> list[Site]:
        """The statements that use what it works out."""
        own = {site.key(name) for name in site.writes if not _is_table(site, name)}
        others = (one for one in self._survey.sites if one is not site)
        return [one for one in others if not own.isdisjoint(map(one.key, one.reads))]

    def downstream(self, site: Site) -> list[Site]:
        """The tests and calculations that its value reaches, through any calls and plain copies."""
        found = [site]
        for one in found:  # The list grows by the statements that the value is handed to.
            is_handed_on = one is site or dotted(one.value or one.node)
            own = {key for key, writers in self._writers.items() if is_handed_on and one in writers}
            readers = (s for s in self._survey.sites if not own.isdisjoint(map(s.key, s.reads)))
            found += [other for other in readers if other not in found]
        return found[1 : _MOST + 1]

    @cached_property
    def _writers(self) -> dict[Key, list[Site]]:
        """A call writes the parameters of its function, or the fields of its record."""
        writers: dict[Key, list[Site]] = defaultdict(list)
        for site in self._survey.sites:
            keys = list(map(site.key, sorted(site.writes | _kept_from_being_written(site))))
            for own in filter(None, (callee(site, node) for node in site.nodes)):
                keys += ((own.function, n if own.function else f".{n}") for n in own.takes)
            for key in keys:
                writers[key].append(site)
        return writers


def _kept_from_being_written(site: Site) -> set[str]:
    """The names that a condition's body would assign, if it were ever run."""
    body = site.node.body if isinstance(site.node, ast.If) else []
    return stored_in(*body) if body and body[0] not in site.survey.at else set()


def _gives_a_result(site: Site) -> bool:
    return isinstance(site.node, ast.Return) or isinstance(site.value, ast.Yield)


def _is_known(site: Site, name: str) -> bool:
    """Whether the trace shows what it holds, so that where it came from does not matter."""
    has_role = bool(site.scope.roles.get(name)) and not site.is_astray(name)
    return has_role or _is_table(site, name) or site.kind_of(name) in ("module", "object")


def _is_table(site: Site, name: str) -> bool:
    """Whether the update writes to it."""
    updates = (one for one in site.survey.sites if isinstance(one.target, ast.Subscript))
    learning = (one for one in updates if "alpha" in one.roles_read)
    return any(word(name).lower() == word(own).lower() for one in learning for own in one.writes)

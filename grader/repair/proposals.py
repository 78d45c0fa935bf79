"""Every edit that is worth trying on one program, the likeliest first."""

import functools
import heapq
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from grader.repair import arithmetic, calls, choices, formulas, names, statements, suspicion
from grader.repair.edits import Edit
from grader.repair.formulas import Formula, Watch
from grader.repair.roles import Trace
from grader.repair.sites import Site, Survey
from grader.repair.tables import Table
from grader.sandbox.hurdles import Aspect

_CHEAPEST = 0.2
_AGREES = 1.2
"""Added for a statement that was seen to equal its piece of the formula."""
_MAX_COMPARED = 10


@dataclass(frozen=True)
class Proposals:
    survey: Survey
    formula: Formula
    evaluate: Callable[[list[Watch]], Trace]
    """Runs the program once more, with these watches."""

    @property
    def aspect(self) -> Aspect:
        return self.survey.aspect

    def __iter__(self) -> Iterator[Edit]:
        """A statement's edits are made only when the cheaper ones of others have run out."""
        order = itertools.count()
        heap: list[tuple[float, int, Edit | Site]] = [
            *((edit.cost, next(order), edit) for edit in self._directed()),
            *((cost + _CHEAPEST, next(order), site) for site, cost in self._distances.items()),
        ]
        heapq.heapify(heap)
        while heap:
            item = heapq.heappop(heap)[2]
            if isinstance(item, Edit):
                yield item
                continue
            for edit in self._of(item):
                heapq.heappush(heap, (edit.cost, next(order), edit))

    def _of(self, site: Site) -> Iterator[Edit]:
        distance = self._distances[site]
        for edit in (*self._small(site), *self._rewrites(site)):
            yield edit.costing(distance + _AGREES * (site in self._agreeing))
        for edit in statements.edits(site):
            yield edit.costing(distance)

    def likeliest(self) -> list[Site]:
        """The statements to point at when no fix is found."""
        compared = [one.site for one, (agrees, _) in self._compared if not agrees]
        costs = {
            site: cost + _AGREES * (site in self._agreeing) - 0.4 * (site in compared)
            for site, cost in self._distances.items()
        }
        return sorted((site for site in costs if costs[site] <= 1), key=costs.__getitem__)

    @cached_property
    def _distances(self) -> dict[Site, float]:
        return suspicion.distances(self.survey, self.aspect, self.survey.crash)

    @cached_property
    def _table(self) -> Table | None:
        return Table.find(self.survey, self.formula.has_actions)

    @cached_property
    def _choices(self) -> list[choices.Choice]:
        return choices.find(self.survey)

    @cached_property
    def _small(self) -> Callable[[Site], list[Edit]]:
        return functools.cache(
            lambda site: [*names.edits(site), *arithmetic.edits(site), *calls.edits(site)]
        )

    def _rewrites(self, site: Site) -> Iterator[Edit]:
        if self.aspect in (Aspect.UPDATE, Aspect.NOTHING):
            yield from formulas.towards_target(site)
        for choice in self._choices if self.aspect is not Aspect.ANSWER else ():
            if choice.site is site:
                yield from choices.rewrites(choice, self._choices, self._table)

    def _directed(self) -> Iterator[Edit]:
        """The edits that the trace itself points to."""
        if self.aspect in (Aspect.ENDLESS, Aspect.UPDATE, Aspect.CHOICE, Aspect.NOTHING):
            for site in self.survey.sites:
                yield from statements.advances(site)
            yield from choices.carried(self._choices, self.formula.needs_next_action)
        for _, (_, edits) in self._compared:
            yield from edits

    @cached_property
    def _agreeing(self) -> set[Site]:
        return {one.site for one, (agrees, _) in self._compared if agrees}

    @cached_property
    def _compared(self) -> list[tuple[formulas.Comparison, tuple[bool, list[Edit]]]]:
        if self.aspect is not Aspect.UPDATE or not self._table or not self.formula.tree:
            return []
        distances, table = self._distances, self._table
        near = (one for one in sorted(distances, key=distances.__getitem__) if distances[one] <= 1)
        found = (
            formulas.comparison(site, self.formula, table, functools.partial(self._small, site))
            for site in near
        )
        comparisons = list(itertools.islice(filter(None, found), _MAX_COMPARED))
        trace = self.evaluate([one.watch for one in comparisons]) if comparisons else Trace()
        return [(one, one.read(trace)) for one in comparisons]

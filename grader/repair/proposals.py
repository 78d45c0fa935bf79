"""Every edit that is worth trying on one program, the likeliest first."""

import heapq
import itertools
import math
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from grader.repair import evidence, hints, screening, weighing
from grader.repair.evidence import Evidence
from grader.repair.kinds import (
    additions,
    arithmetic,
    brackets,
    calls,
    choices,
    conditions,
    containers,
    counting,
    crashes,
    indexing,
    lookups,
    loops,
    misnamed,
    missing,
    moves,
    names,
    operators,
    pitfalls,
    returns,
    reusing,
    rewriting,
    schedules,
    statements,
    sweeps,
    telltales,
    twins,
    two_tables,
)
from grader.repair.program.edits import MOVES, Edit, Place, Program, Splice
from grader.repair.program.formulas import Formula
from grader.repair.program.sites import Site
from grader.repair.program.source import word
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import Suspicion, starts_afresh, steers
from grader.repair.program.tables import Table
from grader.repair.screening import Evaluate
from grader.sandbox.hurdles import Aspect

_SMALL = [names, operators, arithmetic, brackets, conditions, indexing, calls, containers, lookups]
_SMALL += [counting, additions, crashes, returns, pitfalls, two_tables]
_CHEAPEST, _HINTED = -0.5, 0.55
"""For an edit that fits a named mistake, its cost and its distance are multiplied by `_HINTED`."""
_SURE = 1.5
"""A cheap edit with evidence is put this far ahead, so that no others need be made if it works."""
_DOUBTFUL, _DOUBTFUL_MOVE = 1.7, 1.45
_SUSPECTS, _EASIEST = 20, 4
_LOOKED_AT, _FOR_THE_NAME = 150, 2
UNSCREENED, _DEAREST = 12, 3.2


@dataclass(frozen=True)
class Proposals:
    survey: Survey
    formula: Formula
    likely_kinds: Collection[str]
    telling: Evaluate
    """On the hurdle that was surveyed."""
    failing: Evaluate
    """On the hurdle at which the program falls."""
    passing: Evaluate | None
    """On a like hurdle that it clears, if there is one."""
    problems: list[str]
    """Errors of our own are added to it."""
    _made: dict[Site, list[Edit]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Edit]:
        """Edits are screened only once the likeliest have failed, which they seldom do."""
        unscreened = self._in_order({})
        first = list(itertools.islice(unscreened, UNSCREENED))
        yield from first
        tried = {edit.splices for edit in first}
        rest = unscreened if self.survey.has_crashed else self._in_order(self._penalties)
        yield from (edit for edit in rest if edit.splices not in tried)

    def _in_order(self, penalties: Mapping[tuple[Splice, ...], float]) -> Iterator[Edit]:
        """A statement's edits are made only when the cheaper ones of others have run out."""
        order, share = itertools.count(), _HINTED if self.likely_kinds else 1
        heap: list[tuple[float, int, Edit | Site]] = [
            *((edit.cost - _SURE * _is_sure(edit), next(order), edit) for edit in self._directed),
            *((cost * share + _CHEAPEST, next(order), s) for s, cost in self._distances.items()),
        ]
        heapq.heapify(heap)
        while heap:
            item = heapq.heappop(heap)[2]
            if isinstance(item, Edit):
                yield item
                continue
            for edit in self._of(item, self._distances[item]):
                edit = edit.costing(penalties[edit.splices]) if edit.splices in penalties else edit
                heapq.heappush(heap, (edit.cost, next(order), edit))

    @cached_property
    def _penalties(self) -> dict[tuple[Splice, ...], float]:
        near = {site: cost for site, cost in self._distances.items() if cost < 1}
        edits = {s: [e for e in self._small(s) if e.cost + near[s] < _DEAREST] for s in near}
        return screening.penalties(edits, self.failing, self.passing)

    def at(self, places: Collection[Place]) -> list[Edit]:
        """The edits of the statements at these lines, however far they are from what goes wrong."""
        sites = [one for one in self._distances if one.place in places]
        directed = (one for one in self._directed if self.survey.program.then(one).place in places)
        found = (*directed, *(edit for site in sites for edit in self._of(site, 0.0)))
        return sorted(found, key=lambda edit: edit.cost)

    def behind(self, edited: Program) -> list[Place]:
        """The lines that feed what a program's last edit changed, and are not known to be right."""
        lost, origins = set(map(word, edited.lost_words())), self._suspicion.origins
        if (edit := edited.edits[-1]).kind in weighing.REWORK:
            lost.add(word(edit.facts.get("old", "")))
        own = self._changed_by(edited)
        found = (one for site in own for one in origins.behind(site, lost, self._evidence.right))
        is_written = edit.is_written  # Then it has lost every name, the table's too.
        kept = (one for one in found if not (is_written and starts_afresh(one)))
        return list(dict.fromkeys(one.place for one in kept))

    def ahead(self, edited: Program) -> list[Place]:
        """The lines that use what it changed."""
        taking = self._suspicion.origins.taking
        return [one.place for site in self._changed_by(edited) for one in taking(site)]

    def downstream(self, edited: Program) -> list[Place]:
        """The lines where the opposite mistake would be cancelled by it."""
        reached = self._suspicion.origins.downstream
        return [one.place for site in self._changed_by(edited) for one in reached(site)]

    def _changed_by(self, edited: Program) -> list[Site]:
        file, line = edited.place
        begun = [one for one in self.survey.sites if one.place[0] == file and one.place[1] <= line]
        return begun[-1:]

    def last_resorts(self) -> list[Edit]:
        """Whole steps of the algorithm, written anew, for when no small edit has helped."""
        if self.survey.aspect is Aspect.UPDATE and not self.survey.is_planner:
            return list(self._made_by(rewriting.all_updates(self.survey, self.formula)))
        chosen = (edit for one in self._choices for edit in self._made_by(self._rewrites(one.site)))
        return [edit for edit in chosen if edit.is_written and self.survey.aspect is Aspect.CHOICE]

    def is_backed(self, edit: Edit) -> bool:
        """Whether anything speaks for it, other than that it passes."""
        return self.has_support(edit) or edit.cost < (
            _DOUBTFUL_MOVE if edit.kind in MOVES else _DOUBTFUL
        )

    def has_support(self, edit: Edit) -> bool:
        """Whether the trace or a named mistake calls for it."""
        return edit.has_evidence or hints.fits(edit, self.likely_kinds)

    def likeliest(self) -> list[Place]:
        """Where to point when no fix is found: first where the named mistake could be mended."""
        distances = self._distances
        near = sorted((one for one in distances if distances[one] < 2), key=distances.__getitem__)
        edits = itertools.islice(self._in_order({}), _LOOKED_AT if self.likely_kinds else 0)
        fitting = (one for one in edits if hints.fits(one, self.likely_kinds))
        named = dict.fromkeys(self.survey.program.then(one).place for one in fitting)
        others = sorted((one.place for one in near[:_SUSPECTS]), key=self.unlikeliness)
        return [*list(named)[:_FOR_THE_NAME], *others]

    def unlikeliness(self, place: Place) -> float:
        """Low for a line that is near the fault, and easy to get wrong."""
        site = next((one for one in self._distances if one.place == place), None)
        if site is None:
            return math.inf
        costs = [*(edit.cost for edit in self._small(site)), *[_DEAREST] * _EASIEST][:_EASIEST]
        is_routine = self.survey.aspect > Aspect.EPISODES and (steers(site) or not site.function)
        is_routine |= site.function is not None and site.function.name == "__init__"
        is_wrong = site in self._evidence.wrong
        return 2 * self._distances[site] + fmean(costs) + is_routine - is_wrong / 2

    def _of(self, site: Site, distance: float) -> Iterator[Edit]:
        found = [self._with_its_lines(site, edit) for edit in self._small(site)]
        found += twins.edits(site, self._twins[site], self._small) if site in self._twins else ()
        whole = itertools.chain(statements.edits(site), moves.edits(site))
        found += (weighing.weighed(site, edit) for edit in self._made_by(whole))
        found += (self._with_its_lines(site, edit) for edit in self._made_by(self._rewrites(site)))
        for edit in found:
            is_likely = hints.fits(edit, self.likely_kinds)
            yield edit.costing(distance * (_HINTED if is_likely else 1))
        for edits in (
            loops.edits(site),
            missing.edits(site),
            sweeps.edits(site),
            reusing.edits(site),
        ):
            yield from (edit.costing(min(distance, 0.5)) for edit in self._made_by(edits))

    def _made_by(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Code of a shape that one kind of edit does not expect must not end the whole search."""
        try:
            for edit in edits:
                is_likely = hints.fits(edit, self.likely_kinds) and edit.cost > 0
                has_evidence = edit.has_evidence or edit.kind in hints.TELLING
                cost = edit.cost * _HINTED
                yield replace(edit, cost=cost, has_evidence=has_evidence) if is_likely else edit
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            self.problems.append("".join(traceback.format_exception(error, limit=-1)))

    def _small(self, site: Site) -> list[Edit]:
        """The edits within one statement."""
        if site not in self._made:
            made = (edit for kind in _SMALL for edit in self._made_by(kind.edits(site)))
            found = sorted(
                (weighing.weighed(site, edit) for edit in made), key=lambda one: -one.cost
            )
            self._made[site] = list({edit.splices: edit for edit in found}.values())
            self._made[site].sort(key=lambda one: one.cost)
        return self._made[site]

    def _rewrites(self, site: Site) -> Iterator[Edit]:
        aspect = self.survey.aspect
        if aspect is Aspect.UPDATE:
            yield from rewriting.towards_target(site)
        for choice in self._choices if aspect in (Aspect.CHOICE, Aspect.CRASH) else ():
            if choice.site is site:
                yield from choices.rewrites(choice, self._choices, self._table)

    def _with_its_lines(self, site: Site, edit: Edit) -> Edit:
        return weighing.with_its_lines(site, edit, self._suspicion, self._evidence.right)

    @cached_property
    def _directed(self) -> list[Edit]:
        """The edits that the trace or the shape of the code points to."""
        survey, table = self.survey, self._table
        kinds = (
            []
            if survey.has_crashed
            else [
                loops.not_advanced(survey),
                choices.carried(self._choices * self.formula.needs_next_action),
                choices.first_of_an_episode(self._choices),
                schedules.edits(survey),
            ]
        )
        kinds += (kind.edits(site) for kind in (misnamed, telltales) for site in survey.sites)
        if "start-values" in self.likely_kinds:  # A table is often made far from its update.
            made = (edit for site in survey.sites for edit in containers.edits(site))
            kinds.append(edit for edit in made if edit.kind == "start-values")
        if table and survey.aspect is Aspect.UPDATE:
            kinds += (rewriting.last_update(site, self.formula, table) for site in survey.sites)
        found = [self._with_its_lines(*one) for one in self._evidence.edits]
        return found + [edit for edits in kinds for edit in self._made_by(edits)]

    @cached_property
    def _suspicion(self) -> Suspicion:
        return Suspicion(self.survey)

    @cached_property
    def _distances(self) -> dict[Site, float]:
        return self._suspicion.distances(self._evidence.right, self._evidence.trusted)

    @cached_property
    def _twins(self) -> dict[Site, Site]:
        return twins.find(self._distances)

    @cached_property
    def _table(self) -> Table | None:
        return Table.find(self.survey, self.formula.has_actions)

    @cached_property
    def _choices(self) -> list[choices.Choice]:
        return [] if self.survey.is_planner else choices.find(self.survey)

    @cached_property
    def _evidence(self) -> Evidence:
        if self.survey.aspect is not Aspect.UPDATE or not self._table:
            return Evidence()
        near = [site for site, cost in self._suspicion.distances().items() if cost < 1]
        return evidence.gather(near, self.formula, self._table, self._small, self.telling)


def _is_sure(edit: Edit) -> bool:
    return edit.has_evidence and edit.cost < _SURE / 2

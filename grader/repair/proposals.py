"""Every edit that is worth trying on one program, the likeliest first."""

import heapq
import itertools
import re
import traceback
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from grader.repair import evidence, screening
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
from grader.repair.program.edits import Edit, Splice, spliced
from grader.repair.program.formulas import Formula
from grader.repair.program.sites import Site
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import Suspicion, starts_afresh, steers
from grader.repair.program.tables import Table
from grader.repair.screening import Evaluate
from grader.sandbox.hurdles import Aspect

_SMALL = [names, operators, arithmetic, brackets, conditions, indexing, calls, containers, lookups]
_SMALL += [counting, additions, crashes, returns, pitfalls, two_tables]
_CHEAPEST, _HINTED = -0.5, 0.55
"""The cost of an edit of a kind that fits a named mistake is multiplied by `_HINTED`."""
_ADOPTS, _ORPHANS = -0.9, 1.2
"""Added to an edit that puts an unused name to work, and to one that leaves a name unused."""
_TAKE_OUT = (
    "changes-rate",
    "changes-reward",
    "stops-early",
    "step-limit",
    "not-as-given",
    "second-update",
)
"""These remove what the algorithm never needed, so it is no wonder if a name is left unused."""
_MAY_MAKE_UP = {
    *("factor", "divisor", "rest", "term", "old-value", "complement", "number", "operator"),
    *("assignment", "name", "swapped"),
    *("outside-loop", "inside-loop", "inside-condition", "not-cleared"),
}
_DOUBTFUL = 1.7
_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_SUSPECTS, _EASIEST, _BLAMED = 20, 4, 4
_UNSCREENED, _DEAREST = 12, 3.2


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
        first = list(itertools.islice(unscreened, _UNSCREENED))
        yield from first
        tried = {edit.splices for edit in first}
        rest = unscreened if self.survey.has_crashed else self._in_order(self._penalties)
        yield from (edit for edit in rest if edit.splices not in tried)

    def _in_order(self, penalties: Mapping[tuple[Splice, ...], float]) -> Iterator[Edit]:
        """A statement's edits are made only when the cheaper ones of others have run out."""
        order = itertools.count()
        heap: list[tuple[float, int, Edit | Site]] = [
            *((edit.cost, next(order), edit) for edit in self._directed),
            *((cost + _CHEAPEST, next(order), site) for site, cost in self._distances.items()),
        ]
        heapq.heapify(heap)
        while heap:
            item = heapq.heappop(heap)[2]
            if isinstance(item, Edit):
                yield item
                continue
            for edit in self._of(item):
                edit = edit.costing(penalties[edit.splices]) if edit.splices in penalties else edit
                heapq.heappush(heap, (edit.cost, next(order), edit))

    @cached_property
    def _penalties(self) -> dict[tuple[Splice, ...], float]:
        near = {site: cost for site, cost in self._distances.items() if cost < 1}
        edits = {s: [e for e in self._small(s) if e.cost + near[s] < _DEAREST] for s in near}
        return screening.penalties(edits, self.failing, self.passing)

    def last_resorts(self) -> list[Edit]:
        """Whole steps of the algorithm, written anew, for when no small edit has helped."""
        if self.survey.aspect is Aspect.UPDATE and not self.survey.is_planner:
            return list(self._made_by(rewriting.all_updates(self.survey, self.formula)))
        chosen = (edit for one in self._choices for edit in self._made_by(self._rewrites(one.site)))
        return [edit for edit in chosen if edit.is_written and self.survey.aspect is Aspect.CHOICE]

    def is_sure(self, edit: Edit) -> bool:
        """Whether it corrects what the student got wrong, and does not just make up for it."""
        is_backed = edit.has_evidence or edit.kind in self.likely_kinds or edit.cost < _DOUBTFUL
        return is_backed or edit.kind not in _MAY_MAKE_UP

    def likeliest(self) -> list[Site]:
        """Where to point when no fix is found: near the fault, and easy to get wrong."""
        distances, is_of_the_loop = self._distances, self.survey.aspect <= Aspect.EPISODES

        def unlikeliness(site: Site) -> float:
            costs = [*(edit.cost for edit in self._small(site)), *[_DEAREST] * _EASIEST][:_EASIEST]
            is_routine = not is_of_the_loop and (steers(site) or site.function is None)
            is_routine |= site.function is not None and site.function.name == "__init__"
            is_wrong = site in self._evidence.wrong
            return 2 * distances[site] + fmean(costs) + is_routine - is_wrong / 2

        near = sorted(
            (site for site in distances if distances[site] < 2), key=distances.__getitem__
        )
        return sorted(near[:_SUSPECTS], key=unlikeliness)

    def _of(self, site: Site) -> Iterator[Edit]:
        distance = self._distances[site]
        found = [self._with_its_lines(site, edit) for edit in self._small(site)]
        found += twins.edits(site, self._twins[site], self._small) if site in self._twins else ()
        whole = itertools.chain(statements.edits(site), moves.edits(site))
        found += (self._weighed(site, edit) for edit in self._made_by(whole))
        found += (self._with_its_lines(site, edit) for edit in self._made_by(self._rewrites(site)))
        yield from (edit.costing(distance) for edit in found)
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
                is_likely = edit.kind in self.likely_kinds and edit.cost > 0
                yield replace(edit, cost=edit.cost * _HINTED) if is_likely else edit
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            self.problems.append("".join(traceback.format_exception(error, limit=-1)))

    def _small(self, site: Site) -> list[Edit]:
        """The edits within one statement."""
        if site not in self._made:
            made = (edit for kind in _SMALL for edit in self._made_by(kind.edits(site)))
            found = sorted((self._weighed(site, edit) for edit in made), key=lambda one: -one.cost)
            self._made[site] = list({edit.splices: edit for edit in found}.values())
            self._made[site].sort(key=lambda one: one.cost)
        return self._made[site]

    def _weighed(self, site: Site, edit: Edit) -> Edit:
        counts, uses = _name_counts(site, edit), self.survey.flow.uses
        adopts = any(count > 0 and site.is_idle(name) for name, count in counts)
        read = (one for one in counts if one[0] in site.reads or one[0] not in site.writes)
        read = (one for one in read if not self.survey.may_be_unused(site, one[0]))
        orphans = any(0 < uses[site.key(name)] <= -count for name, count in read)
        orphans &= edit.kind not in _TAKE_OUT
        cost = edit.cost + _ADOPTS * adopts + _ORPHANS * orphans
        return replace(edit, cost=cost, orphans=orphans) if adopts or orphans else edit

    def _rewrites(self, site: Site) -> Iterator[Edit]:
        aspect = self.survey.aspect
        if aspect is Aspect.UPDATE:
            yield from rewriting.towards_target(site)
        for choice in self._choices if aspect in (Aspect.CHOICE, Aspect.CRASH) else ():
            if choice.site is site:
                yield from choices.rewrites(choice, self._choices, self._table)

    def _with_its_lines(self, site: Site, edit: Edit) -> Edit:
        """The fault may be in any of the lines whose values an edit stops using."""
        if not (edit.is_written or edit.orphans):
            return edit
        found, lost = [site], {name for name, count in _name_counts(site, edit) if count < 0}
        for one in found:  # The list grows as far as the statements that serve only this one.
            for other in self._suspicion.feeders(one):
                is_lost = other.writes & (lost if one is site else one.reads)
                is_local = other.function is site.function and not other.steps
                is_open = other not in found and other not in self._evidence.right
                is_number = {*map(other.family, other.writes)} <= {None, "reward"}
                if is_lost and is_local and is_open and is_number:
                    found += [] if starts_afresh(other) else [other]
        return replace(edit, blamed=(*edit.blamed, *(one.start for one in found[1:_BLAMED])))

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


def _name_counts(site: Site, edit: Edit) -> list[tuple[str, int]]:
    """For each variable, how many more times the text names it after the edit."""
    source, known = site.source, site.scope.values.keys()
    first = source.line_start(source.line_at(edit.splices[0].start))
    old = source.text[first : source.line_start(source.line_at(edit.splices[-1].end) + 1)]
    change = Counter(_NAME.findall(spliced(old, edit.splices, first)))
    change.subtract(_NAME.findall(old))
    names = ((known & {text, text.rpartition(".")[0]}, n) for text, n in change.items() if n)
    return [(name, count) for own, count in names for name in sorted(own)]

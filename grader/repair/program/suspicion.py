"""How far each statement is from what is going wrong: a crash, the loop, the update or a choice."""

import ast
import heapq
import re
from collections.abc import Callable, Collection, Iterator

from grader.repair.program import roles
from grader.repair.program.flow import DISPLAY
from grader.repair.program.origins import Origins
from grader.repair.program.sites import EXITS, LOOPS, Site
from grader.repair.program.source import called, dotted
from grader.repair.program.survey import Survey
from grader.sandbox.hurdles import Aspect

_HOP, _HOP_TO_A_CRASH = 0.15, 0.25
"""What each step along the flow of data adds to an edit's cost."""
_APART = 1.5
"""Added for a step into code that is known to be right, or that serves something else."""
FAR = 3.0
_EMPTY = {"zeros", "zeros_like", "defaultdict", "set", "dict", "list", "deque", "Counter", "float"}
_OF_A_POLICY = re.compile(r"polic|action|greedy|improve|\bpi\b|arg_?m", re.IGNORECASE)


def stores(site: Site) -> bool:
    """Whether it writes an entry of a table, or adjusts a whole array."""
    target = site.target
    if isinstance(target, ast.Subscript):
        return True
    is_array = target is not None and site.kind(target).startswith(("array", "list of float"))
    return is_array and bool(site.reads & site.writes)


def learns(site: Site) -> bool:
    """Whether it calculates with the reward, or with a rate of the update."""
    calculates = any(isinstance(node, ast.BinOp | ast.AugAssign) for node in site.nodes)
    return calculates and bool(site.roles_read & {"alpha", "gamma", "lam", roles.REWARD})


def chooses(site: Site) -> bool:
    """Whether it picks an action to take. Passing one on is not picking it."""
    if site.survey.is_planner:
        names = (*site.writes, *site.calls, site.function.name if site.function else "")
        return not learns(site) and any(map(_OF_A_POLICY.search, names))
    if learns(site) or site.steps or stores(site):
        return False
    is_test = isinstance(site.node, ast.If) or site.draws
    sets_action = "action" in map(site.family, site.writes) and bool(site.calls - {"int"})
    returns = isinstance(site.node, ast.Return) and bool(site.draws or "argmax" in site.calls)
    return sets_action or returns or (is_test and "epsilon" in site.roles_read)


def updates(site: Site) -> bool:
    if site.survey.is_planner:
        return learns(site) or stores(site)
    of_a_step = {"state", "action"} & set(map(site.family, site.reads))
    is_counted = isinstance(site.value, ast.Name) or "alpha" in site.roles_read
    return not _is_tally(site) and (
        learns(site) or (stores(site) and bool(of_a_step or is_counted))
    )


def _is_tally(site: Site) -> bool:
    """Such as an episode's total reward, which is kept only to be plotted."""
    is_indexed = "episode" in map(site.family, site.reads) and stores(site)
    is_total = isinstance(site.node, ast.AugAssign) and not isinstance(site.value, ast.BinOp)
    is_total &= roles.REWARD in site.roles_read and "state" not in map(site.family, site.reads)
    return is_indexed or is_total


def only_sets_a_rate(site: Site) -> bool:
    """Whether it calls a function of the student's that changes nothing else."""
    function = site.survey.functions.get(called(site.value or site.node))
    inside = site.survey.inside(function) if function and type(site.node) is ast.Expr else ()
    return {one.family(name) for one in inside for name in one.writes} == {"rate"}


def steers(site: Site) -> bool:
    """Whether it decides when episodes and sweeps begin and end."""
    if _exits(site):
        return site.loop is not None and not chooses(site)
    if site.survey.is_planner:
        return isinstance(site.node, ast.While) or "count" in map(site.family, site.reads)
    inside = site.survey.within(site.node) if isinstance(site.node, LOOPS) else [site]
    return any(one.steps or "reset" in one.calls for one in inside)


def _exits(site: Site) -> bool:
    """An exit that is never taken has no site, so its condition counts too."""
    last = site.node.body[-1] if isinstance(site.node, ast.If) else site.node
    return isinstance(last, EXITS)


def _skips_an_update(site: Site) -> bool:
    """Whether it guards a change to a table, or a sum, that is never made."""
    body = getattr(site.node, "body", [])
    changes = (
        one
        for each in body
        for one in ast.walk(each)
        if isinstance(one, ast.AugAssign | ast.Subscript)
    )
    is_stored = (isinstance(getattr(one, "ctx", ast.Store()), ast.Store) for one in changes)
    is_skipped = "planning_steps" not in site.roles_read and len(site.survey.within(site.node)) == 1
    return is_skipped and "episode" not in map(site.family, site.reads) and any(is_stored)


def _plans(site: Site) -> bool:
    """Dyna-Q meets a probe with planning only once its other updates are right."""
    headers = filter(None, map(site.survey.at.get, site.loops))
    return any("planning_steps" in one.roles_read for one in headers)


def _changes_the_reward(site: Site) -> bool:
    is_reward = "reward" in map(site.family, site.survey.written_in(site.node))
    return is_reward and not any(one.steps for one in site.survey.within(site.node))


def _changes_a_row(site: Site) -> bool:
    """An array that is changed in place may be a part of the table."""
    return type(site.node) is ast.AugAssign and site.kind(site.node.target).startswith("array")


def _tracks(site: Site) -> bool:
    """Whether it hands on the state or the action."""
    return not site.calls - {"int"} and bool({"state", "action"} & {*map(site.family, site.writes)})


def _loops_for_ever(site: Site) -> bool:
    return isinstance(site.node, ast.While) or steers(site)


def answers(site: Site) -> bool:
    """Whether it returns the answer, or ends a function that may be meant to."""
    function = site.function
    if function is None or not (
        isinstance(site.node, ast.Return) or site.node is function.body[-1]
    ):
        return False
    return not any(function.name in one.calls for one in site.survey.sites)


def _returns_table(site: Site) -> bool:
    return answers(site) and not chooses(site) and "action" not in map(site.family, site.reads)


_SIGNS: dict[Aspect, dict[Callable[[Site], bool], float]] = {
    Aspect.CRASH: {steers: 1.8, updates: 1.8, chooses: 1.8},
    Aspect.ENDLESS: {_loops_for_ever: 0, updates: 0.4, chooses: 1.2},
    Aspect.ANSWER: {answers: 0, updates: 0.3},
    Aspect.EPISODES: {steers: 0},
    Aspect.UPDATE: {
        updates: 0,
        _skips_an_update: -0.5,
        _plans: -0.4,
        _changes_the_reward: 0.2,
        _changes_a_row: 0.3,
        _tracks: 0.3,
        steers: 0.3,
        _returns_table: 0.3,
    },
    Aspect.CHOICE: {chooses: 0, _tracks: 0.6, answers: 0.6},
}


class Suspicion:
    def __init__(self, survey: Survey) -> None:
        self._survey, self.origins = survey, Origins(survey)
        self._feeders: dict[Site, list[Site]] = {}

    def distances(
        self, right: Collection[Site] = (), also: Collection[Site] = ()
    ) -> dict[Site, float]:
        """From 0 to `FAR`. The statements in `right` were seen to compute what they should."""
        survey, found = self._survey, dict[Site, float]()
        hop = _HOP_TO_A_CRASH if survey.aspect is Aspect.CRASH else _HOP
        numbers = {site: number for number, site in enumerate(survey.sites)}
        heap = [(cost + _APART * (one in right), numbers[one]) for one, cost in self._starts()]
        heap += ((hop, numbers[one]) for one in also)
        heapq.heapify(heap)
        while heap:
            cost, number = heapq.heappop(heap)
            if (site := survey.sites[number]) not in found:
                found[site] = cost
                for other in self.feeders(site):
                    is_apart = other in right or self._is_apart(other)
                    heapq.heappush(heap, (cost + hop + _APART * is_apart, numbers[other]))
        kept = (site for site in survey.sites if not _displays(site) or found.get(site) == 0)
        return {site: min(found.get(site, FAR), FAR) for site in kept}

    def feeders(self, site: Site) -> list[Site]:
        """The statements that give it its values, or decide whether it runs."""
        if site not in self._feeders:
            giving = self.origins.giving(site, site.reads | site.calls)
            found = dict.fromkeys((*giving, *self._deciding(site)))
            self._feeders[site] = [one for one in found if one is not site]
        return self._feeders[site]

    def _starts(self) -> Iterator[tuple[Site, float]]:
        survey = self._survey
        for site in survey.sites:
            for sign, cost in _SIGNS[survey.aspect].items():
                if sign(site):
                    yield site, cost
        yield from ((one, 0.3) for one in survey.sites if _is_lost(one))
        if survey.has_crashed and not (survey.aspect is Aspect.CRASH and survey.crash):
            yield from ((one, 0.2) for one in survey.sites if chooses(one) or answers(one))
        is_telling = survey.aspect is not Aspect.ENDLESS
        for depth, place in enumerate(reversed(survey.crash if is_telling else ())):
            yield from ((one, 0.4 * depth) for one in survey.sites if _covers(one, *place))

    def _is_apart(self, site: Site) -> bool:
        aspect = self._survey.aspect
        if aspect is Aspect.CHOICE and self._survey.is_planner:
            return steers(site) or "abs" in site.calls
        if aspect is Aspect.CHOICE:
            return learns(site) or (updates(site) and not chooses(site)) or steers(site)
        held = (site.scope.roles.get(name, ()) for name in site.writes if "." not in name)
        overwrites = not site.loop and any(roles.ACTION in one for one in held)
        is_learner = not (self._survey.has_crashed or self._survey.is_planner)
        return is_learner and chooses(site) and not overwrites

    def _deciding(self, site: Site) -> Iterator[Site]:
        survey, parent = self._survey, site.around[0]
        yield from [survey.at[parent]] if parent in survey.at else ()
        block = site.source.block(site.node)
        earlier = (survey.at.get(one) for one in block[: block.index(site.node)])
        yield from (one for one in earlier if one and type(one.node) is ast.If and _exits(one))
        if isinstance(site.node, LOOPS):
            yield from filter(_exits, survey.within(site.node))
        is_of_use = stores(site) or learns(site) or "rate" in map(site.family, site.writes)
        is_of_use |= type(site.node) is ast.Expr and not site.calls.isdisjoint(survey.functions)
        if site.function and parent is site.function and is_of_use:
            yield from (one for one in survey.sites if site.function.name in one.calls)


def _is_lost(site: Site) -> bool:
    """Whether it keeps working out a number that nothing reads, perhaps under a wrong name."""
    name = dotted(site.target) if site.target else None
    is_repeated = site.scope.traced.count > 1 and site.kind_of(name or "") == "float"
    return bool(name and is_repeated and site.is_idle(name) and not _is_tally(site))


def _covers(site: Site, file: str, line: int) -> bool:
    last = max((getattr(part, "end_lineno", 0) for part in site.parts), default=0)
    return site.source.name == file and site.node.lineno <= line <= last


def _displays(site: Site) -> bool:
    is_text = isinstance(site.value, ast.Constant)
    return isinstance(site.node, ast.Expr) and bool(is_text or site.calls & DISPLAY)


def starts_afresh(site: Site) -> bool:
    """Whether it gives names their first values: a number, a flag or an empty container."""
    if not isinstance(site.node, ast.Assign | ast.AnnAssign) or not site.value:
        return False
    plain = (ast.Constant, ast.UnaryOp, ast.List, ast.Dict, ast.ListComp, ast.DictComp)
    values = getattr(site.value, "elts", None) or [site.value]
    is_plain = all(isinstance(one, plain) or called(one) in _EMPTY for one in values)
    return is_plain and not isinstance(site.target, ast.Subscript)

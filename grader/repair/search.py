"""A best-first search for edits that make a program right.

It is bounded by counts and never by time, so its result is the same on any machine.
"""

import functools
import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from grader.repair.judge import Judge, Standing
from grader.repair.program.edits import Edit, Program
from grader.repair.wording import COARSE
from grader.sandbox.hurdles import Aspect

MAX_EDITS = 6
_MAX_EXPANSIONS = 12
_PATIENCE, _WITH_A_GUESS = 70, 18
"""So many failed edits of one program add 1 to the cost of its next. A program that got further
by a guess may have done so by luck, and must not keep the others waiting."""
_LIKELY, _PAIRED, _MOST_PAIRED = 0.9, 1.65, 9
_PAIRED_A_LINE, _A_PAIR, _GUESS = 2, 0.8, 1.1
_TELLTALE = 0.35
"""An edit with evidence that costs no more is built on before any other is tried."""
_PEERS = 0.15
"""Edits that cost at most so much more than one that helped are tried before it is built on."""
_SECOND_LOOK = 80
"""So many more candidates are tried for a plainer fix than a tangled or a coarse one."""


@dataclass(eq=False)
class _Branch:
    program: Program
    standing: Standing
    offset: float
    """Added to the cost of each of its edits."""
    edits: Iterator[Edit] | None = None
    tried: int = 0
    likely: list[Edit] = field(default_factory=list)
    """Those that did not help alone. Another bug may hide what they did."""
    unproven: int = 0
    """So many of its last edits are kept only on the chance that they are right."""

    def priority(self, edit: Edit) -> float:
        is_guessed = self.unproven or any(map(is_guess, self.program.edits))
        return self.offset + edit.cost + self.tried / (_WITH_A_GUESS if is_guessed else _PATIENCE)


class Search:
    def __init__(
        self,
        judge: Judge,
        start: Program,
        standing: Standing,
        finished: Callable[[Program], Program | None],
    ) -> None:
        """`finished` makes a fix of a program that clears every hurdle, if it can."""
        self._judge, self._finished = judge, finished
        self.first = self.furthest = _Branch(start, standing, 0.0)
        """`furthest` is for when no fix is proved."""
        self._seen = {start.key}
        self._reached: dict[tuple[int, Aspect], int] = {}
        self._order = itertools.count()
        self._heap: list[tuple[float, int, _Branch, tuple[Edit, ...]]] = []
        self._expansions = 0
        self._wants_plain = False
        self._expanded: list[_Branch] = []
        """Those whose last resorts have not been offered yet."""
        if not standing.is_right:
            self._push(0.0, self.first)

    def fix(self) -> Program | None:
        fixed = self.next_fix(math.inf)
        if not (fixed and (is_tangled(fixed) or _is_coarse(fixed))):
            return fixed
        self._wants_plain = _is_coarse(fixed)
        other = self.next_fix(self._judge.candidates + _SECOND_LOOK)
        return other if other and len(other.edits) < len(fixed.edits) + self._wants_plain else fixed

    def next_fix(self, most_candidates: float) -> Program | None:
        while self._heap and not self._judge.is_spent and self._judge.candidates < most_candidates:
            priority, _, branch, edits = heapq.heappop(self._heap)
            if edits and (fixed := self._try(branch, edits)):
                if len(edits) < 2:
                    self._push(priority, branch)  # A second look goes on from here.
                return fixed
            if len(edits) < 2:
                self._offer_next(branch)
            if self._judge.is_half_spent or not self._heap:
                self._offer_last_resorts()
        return None

    def _offer_last_resorts(self) -> None:
        while self._expanded:
            branch = self._expanded.pop()
            if branch.standing.score.aspect >= Aspect.UPDATE:
                for edit in self._judge.survey(branch.program, branch.standing).last_resorts():
                    self._push(-math.inf, branch, edit)

    def _push(self, priority: float, branch: _Branch, *edits: Edit) -> None:
        heapq.heappush(self._heap, (priority, next(self._order), branch, edits))

    def _offer_next(self, branch: _Branch) -> None:
        if branch.edits is None:
            is_furthest = branch is self.furthest
            if self._expansions >= _MAX_EXPANSIONS and not is_furthest:
                return
            self._expansions += 1
            self._expanded.append(branch)
            branch.edits = iter(self._edits(branch.program, branch.standing))
        if edit := next(branch.edits, None):
            self._push(branch.priority(edit), branch, edit)

    def _try(self, branch: _Branch, edits: tuple[Edit, ...]) -> Program | None:
        program = functools.reduce(Program.then, edits, branch.program)
        if program.key in self._seen or len(program.edits) > MAX_EDITS:
            return None
        if self._wants_plain and _is_coarse(program):
            return None
        self._seen.add(program.key)
        branch.tried += 1
        standing = self._judge.standing(program, branch.standing)
        if standing.is_right and (fixed := self._finished(program)):
            return fixed
        if standing.is_right and (standing := self._judge.raised(program)).is_right:
            return None
        step = self._step(branch.standing, standing, edits[-1])
        if step is not None:
            unproven = (branch.unproven + len(edits)) * (not edits[-1].has_evidence)
            if _stage(standing) > _stage(branch.standing):
                program, standing = self._pruned(program, standing, unproven - 1)
                unproven = 0
            child = _Branch(program, standing, branch.offset + step, unproven=unproven)
            self._push(max(child.offset + 1.0, branch.priority(edits[-1]) + _PEERS), child)
            if _stage(standing) > _stage(self.furthest.standing):
                self.furthest = child
        if len(edits) == 1 and _stage(standing) == _stage(branch.standing):
            self._offer_pairs(branch, edits[0])
        return None

    def _pruned(self, program: Program, standing: Standing, count: int) -> tuple[Program, Standing]:
        """The last edit has helped. Those just before it that it can do without may do harm."""
        for number in reversed(range(len(program.edits) - 1)[-count:] if count > 0 else ()):
            shorter = program.without(number)
            if shorter and _stage(its := self._judge.standing(shorter)) >= _stage(standing):
                if its.is_right:  # It is proved when the search comes to it.
                    break
                program, standing = shorter, its
        return program, standing

    def _offer_pairs(self, branch: _Branch, edit: Edit) -> None:
        is_telling = branch.standing.score.aspect is not Aspect.CRASH
        source = branch.program.sources[edit.file]
        lines = [source.line_at(one.blamed[0]) for one in (*branch.likely, edit)]
        is_telling &= lines.count(lines[-1]) <= _PAIRED_A_LINE
        if is_telling and edit.cost < _PAIRED and len(branch.likely) < _MOST_PAIRED:
            for other in branch.likely:
                if later := edit.after(other):
                    self._push(
                        branch.offset + edit.cost + 0.5 * other.cost + _A_PAIR, branch, other, later
                    )
            branch.likely.append(edit)

    def _step(self, before: Standing, after: Standing, edit: Edit) -> float | None:
        """What going on from an edit adds to the cost of later ones; None if it led nowhere.

        Many wrong edits stop a crash, so each further one that gets equally far counts for less.
        """
        gain = after.score.progress - before.score.progress
        if _stage(after) > _stage(before):
            only_runs = before.score.aspect <= Aspect.ANSWER and after.level == before.level
            step = 0.8 * edit.cost - 0.8 if only_runs else 0.6 * edit.cost - 1.8
            step -= 0.15 * min(after.level - before.level, 4)
        elif _stage(after) < _stage(before):
            return None
        elif edit.has_evidence:
            return edit.cost - 0.55 if edit.cost <= _TELLTALE else 0.5 * edit.cost
        elif after.score.aspect is Aspect.CRASH and gain > 0:
            step = 0.8 * edit.cost - 0.3
        elif gain > 0.08:
            step = 0.6 * edit.cost + 0.6 - 2 * gain
        elif edit.cost < _LIKELY and gain > -0.1 and after.score.aspect > Aspect.ANSWER:
            step = 0.3 + 0.5 * edit.cost  # Another bug may hide what it did.
        else:
            return None
        earlier = self._reached[_stage(after)] = self._reached.get(_stage(after), -1) + 1
        return step + 0.25 * earlier

    def _edits(self, program: Program, standing: Standing) -> Iterable[Edit]:
        return self._judge.proposals(program, standing)


def is_tangled(fixed: Program) -> bool:
    """Students seldom have four bugs, or two in one place. Some edits then make up for others."""
    lines = {one.place for one in fixed.history}
    is_many = len(fixed.edits) > 3 or len(lines) < len(fixed.edits)
    written = [one.place for one in fixed.history if one.edit and one.edit.is_written]
    is_many |= any((file, line + n) in lines for file, line in written for n in (-1, 1))
    return is_many and any(map(is_guess, fixed.edits))


def _is_coarse(program: Program) -> bool:
    return any(edit.kind in COARSE for edit in program.edits)


def is_guess(edit: Edit) -> bool:
    return not edit.has_evidence and edit.cost > _GUESS


def _stage(standing: Standing) -> tuple[int, Aspect]:
    return standing.level, standing.score.aspect

"""Turns a program that passes into the plainest fix that can be proved.

An edit may pass only because it goes round a mistake elsewhere, or makes up for it. So the lines
that feed an edited line are searched once more, with the other bugs fixed.
"""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence

from grader.repair.judge import Judge, Standing
from grader.repair.program.edits import DELETIONS, MOVES, Edit, Place, Program
from grader.repair.search import MAX_EDITS, Search, is_guess

_GROUPS, _LOOKED_THROUGH = MAX_EDITS + 15, 150
_TRIES, _TRIES_FOR_A_DETOUR = 20, 70
_DETOUR, _MOVE = 4, 3
"""Going round some of the student's code, or moving a statement, counts like so many new words."""
_NEARBY = 2
_CANCELLING = ("off-by-one", "negated", "complement", "sign")
"""Kinds of edit that can also cancel a mistake in a later line."""


class Polisher:
    def __init__(self, judge: Judge, first: Standing) -> None:
        """`first` is where the student's own program falls."""
        self._judge, self._first = judge, first
        self.rivals: dict[Place, Place] = {}
        """For the line of an edit, another line where an edit that is no larger would also do."""

    def finished(self, program: Program) -> Program | None:
        fewest = self._deleted_instead(self._merged(self._fewest(program)))
        attempts = {one.key: one for one in (program, fewest, self._at_the_origins(fewest))}
        return next(filter(self._judge.proves, reversed(attempts.values())), None)

    def _passes(self, program: Program | None) -> bool:
        return bool(program and program.edits and self._judge.is_right(program, self._first))

    def _fewest(self, program: Program) -> Program:
        """Edits may undo one another, and then none of them can be taken back alone."""
        count = len(program.edits)
        groups = (g for n in range(1, count) for g in itertools.combinations(range(count), n))
        for group in itertools.islice(groups, _GROUPS):
            if (shorter := program.without_all(group)) and self._passes(shorter):
                return self._fewest(shorter)
        return program

    def _merged(self, program: Program) -> Program:
        """Two edits may add up to one that had not been tried yet."""
        if len(program.edits) < 2 or not (program.before and program.before.before):
            return program
        base = program.before.before
        for edit in self._proposals(base):
            if (merged := base.then(edit)).key == program.key:
                return self._merged(merged)
        return program

    def _deleted_instead(self, program: Program) -> Program:
        """An edit may only have made a statement harmless, as by moving it out of a loop."""
        for number in reversed(range(len(program.edits))):
            edit, rest = program.edits[number], program.without(number)
            may_disarm = edit.kind in ("too-early", "inside-loop") or is_guess(edit)
            if rest and may_disarm and edit.kind not in (*DELETIONS, "wrong-exit"):
                lines = set(program.history[number].blamed_lines())
                survey = self._judge.survey(rest, self._judge.standing(rest))
                near = survey.at({(edit.file, line) for line in lines})
                deleted = (rest.then(one) for one in near if one.kind in DELETIONS)
                same = (one for one in deleted if lines.intersection(one.blamed_lines()))
                program = next(filter(self._passes, itertools.islice(same, 3)), program)
        return program

    def _at_the_origins(self, program: Program) -> Program:
        """First for the edits that are close together, which may share one cause; then for each."""
        places = [one.place for one in program.history]
        for file, line in places:
            near = [n for n, one in enumerate(places) if one[0] == file and abs(one[1] - line) < 2]
            if len(near) > 1:
                program = self._replaced(program, near)
                break
        for number in reversed(range(len(program.edits))):
            if program.edits[number].may_make_up:
                program = self._replaced(program, [number])
        return program

    def _replaced(self, program: Program, numbers: Sequence[int]) -> Program:
        """With plainer edits in place of these, if there are any."""
        judge, steps = self._judge, [program.history[number] for number in numbers]
        if judge.is_spent or (rest := program.without_all(numbers)) is None:
            return program
        standing, own = judge.standing(rest), {one.place for one in steps}
        if standing.is_right:
            return rest
        survey = judge.survey(rest, standing)
        origins = {place for one in steps for place in survey.behind(one)}
        if program.edits[numbers[0]].kind in _CANCELLING:
            origins.update(survey.downstream(steps[0]))
        if is_detour := len(steps) > 1 or program.edits[numbers[0]].is_detour:
            origins |= {(file, at + n) for file, at in own for n in range(-_NEARBY, _NEARBY + 1)}
        search = _Among(judge, rest, standing, own, origins, _size(steps))
        rival = search.next_fix(judge.candidates + (_TRIES_FOR_A_DETOUR if is_detour else _TRIES))
        new = rival.history[len(rest.edits) :] if rival else ()
        if rival and _size(new) < _size(steps) and _is_one_a_line(new):
            return rival
        if rival and rival.place not in own:
            self.rivals |= dict.fromkeys(own, rival.place)
        return program

    def _proposals(self, program: Program) -> Iterator[Edit]:
        proposals = self._judge.proposals(program, self._judge.standing(program))
        return itertools.islice(proposals, _LOOKED_THROUGH)


class _Among(Search):
    """A search at a few lines, for a fix that is smaller than `size`, or as small but elsewhere."""

    def __init__(
        self,
        judge: Judge,
        start: Program,
        standing: Standing,
        own: Collection[Place],
        origins: Collection[Place],
        size: int,
    ) -> None:
        super().__init__(judge, start, standing, finished=lambda program: program)
        self._own, self._places, self._size = own, {*own, *origins}, size

    def _edits(self, program: Program, standing: Standing) -> Iterable[Edit]:
        for edit in self._judge.survey(program, standing).at(self._places):
            edited = program.then(edit)
            steps = edited.history[len(self.first.program.edits) :]
            is_plain = not edit.is_written and _is_one_a_line(steps)
            if is_plain and _size(steps) + (edited.place in self._own) <= self._size:
                yield edit

    def _offer_last_resorts(self) -> None:
        """They would write the algorithm anew, which is never plainer."""


def _is_one_a_line(steps: Sequence[Program]) -> bool:
    """Several small edits of one line would only write a formula bit by bit."""
    return len({one.place for one in steps}) == len(steps)


def _size(steps: Sequence[Program]) -> int:
    edits = (one.edit for one in steps if one.edit)
    extra = sum(_DETOUR * one.is_detour + _MOVE * (one.kind in MOVES) for one in edits)
    return extra + sum(1 + one.new_words() for one in steps)

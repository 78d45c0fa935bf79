"""Tells how near to right each edited program is, from public cases and probes only."""

import heapq
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from grader.cases.case import Case
from grader.core.records import Record
from grader.intake.files import Files
from grader.interfaces.base import Interface
from grader.repair import hints, runs
from grader.repair.kinds import syntax
from grader.repair.patches import with_texts
from grader.repair.program.edits import Edit, Program
from grader.repair.program.formulas import Formula
from grader.repair.program.roles import Trace
from grader.repair.program.short_form import ShortForm
from grader.repair.program.survey import Survey
from grader.repair.proposals import UNSCREENED, Proposals
from grader.repair.runs import Result
from grader.repair.screening import Evaluate, Watch
from grader.sandbox.hurdles import CLEARED, NO_ANSWER, Aspect, Hurdle, Score
from grader.sandbox.trial import Trial

MAX_CANDIDATES = 600
MAX_EFFORT = 22_000_000
"""In executed lines, of all candidates together."""
MAX_PROOFS = 5
_COARSE_SHARE = 1 / 3
"""Of those limits, for a search that its hurdles cannot steer."""
_FIRST_LINES, _MORE_LINES = 10, 3
"""What the first program at a hurdle may execute, as a multiple of the usual; and each later one,
as a multiple of what the first needed."""
_CASE_LINES, _SURVEY_EFFORT, _DEAR = 2_000_000, 25_000, 120_000
_MANY_NAMES, _IN_LONG_HAND = 4, 0.08
"""With so many temporary names, the short form's edits come first. Each of them adds a little to
the cost of the edits that only the program's own text suggests."""


class Standing(NamedTuple):
    """Where a program falls. A later standing is a better one."""

    level: int
    """How many hurdles it clears before that."""
    score: Score
    hurdle: int

    @property
    def is_right(self) -> bool:
        return self.score == CLEARED


@dataclass
class Judge:
    interface: Interface
    cases: Sequence[Case]
    """The part's public cases, beginning with one that the submission fails."""
    trial_for: Callable[[Case, Files, Record | None], Trial]
    passes: Callable[[Case, Record], bool]
    files: Files
    codes: Collection[str]
    """Those of the findings on the first case."""

    def __post_init__(self) -> None:
        self.effort = 0
        self.problems: list[str] = []
        self._results: dict[tuple[str, ...], dict[int, Result]] = {}
        self._proposals: dict[tuple[str, ...], Proposals] = {}
        self._proved: dict[tuple[str, ...], bool] = {}
        self._unmet, self._raised = (self.cases[0], 0), list[tuple[Case, int]]()
        """The case that was last failed, with the number of its probes; and those made hurdles."""
        self._allowed: dict[int, int] = {}
        self._costs: dict[int, int] = {}
        self._heeds_cut_off = False

    @property
    def candidates(self) -> int:
        return len(self._results)

    @property
    def is_spent(self) -> bool:
        return self._share_spent >= 1 or len(self._proved) >= MAX_PROOFS

    @property
    def is_half_spent(self) -> bool:
        return self._share_spent >= 0.5

    @property
    def is_coarse(self) -> bool:
        return self._hurdles[0].is_coarse

    @property
    def _share_spent(self) -> float:
        share = max(self.candidates / MAX_CANDIDATES, self.effort / MAX_EFFORT)
        return share / _COARSE_SHARE if self.is_coarse else share

    def begin(self, start: Program) -> Standing:
        self._heeds_cut_off = self._result(start, self._first).overrun == 0
        return self.raised(start) if self.standing(start).is_right else self.standing(start)

    def raised(self, program: Program) -> Standing:
        """A fault that no hurdle shows must be searched for on the case that showed it."""
        rests_on_luck = self.interface.attempts > 1  # Any edit might then pass by chance.
        if not rests_on_luck and self._unmet not in self._raised:
            self._raised.append(self._unmet)
            self._hurdles.append(Hurdle(partial(self._on_the_case, *self._unmet), _CASE_LINES))
        return self.standing(program)

    def standing(self, program: Program, like: Standing | None = None) -> Standing:
        """Most edits do not help, so each is first tried where the program `like` it fell."""
        is_dear = like and like.hurdle > self._first and self._costs[like.hurdle] > _DEAR
        if is_dear and (score := self._result(program, self._first).score) != CLEARED:
            return Standing(0, score, self._first)  # It has broken what a quick run shows.
        if like and (score := self._result(program, like.hurdle).score) != CLEARED:
            is_simplified = self._hurdles[like.hurdle].is_simplified
            if is_simplified and score.aspect is Aspect.EPISODES:  # Its values settle too soon.
                return self.standing(program)
            if is_simplified or like.level or score.aspect is not Aspect.UPDATE:
                return like._replace(score=score)
        for number, hurdle in enumerate(self._hurdles):
            if not hurdle.is_simplified and self._result(program, number).score != CLEARED:
                return self._fallen(program, number)
        return Standing(len(self._hurdles), CLEARED, self._first)

    def is_right(self, program: Program, like: Standing) -> bool:
        hurdles = (self._first, like.hurdle) if like.hurdle > self._first else (like.hurdle,)
        clears = all(self._result(program, one).score == CLEARED for one in hurdles)
        return clears and self.standing(program).is_right

    def proposals(self, program: Program, standing: Standing) -> Iterable[Edit]:
        crash = self._result(program, standing.hurdle).crash
        sources = program.sources.values() if standing.score.aspect is Aspect.CRASH else ()
        mended = [edit for source in sources for edit in syntax.edits(source, crash)]
        return sorted(mended, key=lambda edit: edit.cost) or self._edits(program, standing)

    def _edits(self, program: Program, standing: Standing) -> Iterator[Edit]:
        """Those of the program's own text, and those of its short form."""
        proposals = self.survey(program, standing)
        own = iter(proposals)
        short = None if proposals.survey.has_crashed else ShortForm(proposals.survey)
        if short is None or short.program.key == program.key:
            yield from own
            return
        shortened = self._of_short_form(short, standing)
        yield from itertools.islice(shortened if short.names >= _MANY_NAMES else own, UNSCREENED)
        later = (edit.costing(_IN_LONG_HAND * min(short.names, _MANY_NAMES)) for edit in own)
        yield from heapq.merge(shortened, later, key=lambda edit: edit.cost)

    def _of_short_form(self, short: ShortForm, standing: Standing) -> Iterator[Edit]:
        """It is not run until the first edit is asked for."""
        yield from filter(None, map(short.in_own_text, self.survey(short.program, standing)))

    def survey(self, program: Program, standing: Standing) -> Proposals:
        if program.key not in self._proposals:
            self._proposals[program.key] = self._surveyed(program, standing)
        return self._proposals[program.key]

    def _surveyed(self, program: Program, standing: Standing) -> Proposals:
        """Roles are read on a hurdle whose numbers all differ, and whose episodes end both ways."""
        # A program may clear every hurdle, and still fail the proof.
        aspect = Aspect.UPDATE if standing.is_right else standing.score.aspect
        number, interface = standing.hurdle, self.interface
        is_telling = not (self._hurdles[number].is_simplified or aspect is Aspect.CHOICE)
        traced, result = number if is_telling else self._first, self._result(program, number)
        trace, parameters = self._traced(program, traced)
        task = interface.formula, interface.schedules
        survey = Survey(program, trace, parameters, aspect, result.crash, result.error, *task)

        def evaluate(hurdle: int) -> Evaluate:
            return lambda watches, steps: self._traced(program, hurdle, watches, steps)[0]

        has_like = aspect is Aspect.UPDATE and self._hurdles[number - 1].is_like_the_next
        failing = evaluate(number if self._hurdles[number].is_simplified else traced)
        passing = evaluate(number - 1) if has_like else None
        formula, likely = Formula(interface.formula), hints.kinds_for(self.codes)
        return Proposals(survey, formula, likely, evaluate(traced), failing, passing, self.problems)

    def proves(self, program: Program) -> bool:
        """Whether it passes every public case, with probes that the search has not met."""
        if program.key not in self._proved:
            trial = replace(self._trial(program), fresh=1)
            fresh = self.interface.hurdles(self.cases[0], trial)
            self._proved[program.key] = all(
                one.attempt(trial) == CLEARED for one in fresh if not one.is_measured
            ) and self._passes_cases(edited(self.files, program))
        return self._proved[program.key]

    def measure(self, program: Program) -> Record:
        return self.interface.measure(self.cases[0], self._trial(program))

    @cached_property
    def _hurdles(self) -> list[Hurdle]:
        case = self.cases[0]
        return self.interface.hurdles(case, self.trial_for(case, self.files, None))

    @cached_property
    def _first(self) -> int:
        """The number of the first hurdle that tests the whole algorithm."""
        return sum(one.is_simplified for one in self._hurdles)

    def _fallen(self, program: Program, number: int) -> Standing:
        score = self._result(program, number).score
        if number > self._first:
            return Standing(number, score, number)
        if score.aspect is not Aspect.UPDATE:
            return Standing(0, score, number)
        for easier in range(number + 1):  # Right code may crash on a simplified hurdle.
            if (score := self._result(program, easier).score).aspect is Aspect.UPDATE:
                break
        return Standing(easier, score, easier)

    def _passes_cases(self, files: Files) -> bool:
        earlier = None
        for case in self.cases:
            trial = replace(self.trial_for(case, files, earlier), fresh=1, explains=False)
            if not self.passes(case, record := self.interface.measure(case, trial)):
                self._unmet = case, 1
                return False
            earlier = earlier or record
        return True

    def _on_the_case(self, case: Case, fresh: int, trial: Trial) -> Score:
        record = self.interface.measure(case, replace(trial, seed=case.seed, fresh=fresh))
        if record.failure:
            return NO_ANSWER
        checks = {one.check for one in record.findings}
        aspect = Aspect.CHOICE if checks & {"exploration", "policy"} else Aspect.UPDATE
        if any(one.code in hints.OF_THE_EPISODES for one in record.findings):
            aspect = Aspect.EPISODES
        return CLEARED if self.passes(case, record) else Score(aspect)

    def _trial(self, program: Program) -> Trial:
        return self.trial_for(self.cases[0], edited(self.files, program), None)

    def _result(self, program: Program, number: int) -> Result:
        known = self._results.setdefault(program.key, {})
        if number not in known:
            hurdle, files = self._hurdles[number], [*program.texts]
            at_first = min(_FIRST_LINES * hurdle.lines, _CASE_LINES)
            lines = max(hurdle.lines, self._allowed.get(number, at_first))
            result = runs.attempt(hurdle, self._trial(program), files, lines)
            if self._heeds_cut_off and result.overrun > 0 and program.edits:
                # A task may allow it, but it only hides a mistake in the update at a cut-off.
                result = result._replace(score=min(result.score, Score(Aspect.EPISODES)))
            known[number] = result
            self.effort += result.effort
            self._costs[number] = max(result.effort, self._costs.get(number, 0))
            has_diverged = not result.steps and result.score < Score(Aspect.UPDATE, 0.02)
            if result.score.aspect not in (Aspect.CRASH, Aspect.ANSWER):  # Those end it early.
                self._allowed.setdefault(number, 0 if has_diverged else _MORE_LINES * result.lines)
        return known[number]

    def _traced(
        self,
        program: Program,
        number: int,
        watches: Sequence[Watch] = (),
        steps: Sequence[int] = (),
    ) -> tuple[Trace, dict[str, float]]:
        result = self._result(program, number)
        lines = min(result.lines + 1 if result.lines else _CASE_LINES, self._hurdles[number].lines)
        request = {"files": [*program.texts], "lines": lines, "watches": watches, "steps": [*steps]}
        self.effort += 4 * min(result.effort, lines + _SURVEY_EFFORT)
        return runs.traced(self._hurdles[number], self._trial(program), result.steps, request)


def edited(files: Files, program: Program) -> Files:
    return with_texts(files, {edit.file: program.texts[edit.file] for edit in program.edits})

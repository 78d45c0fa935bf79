"""Finds the known mistakes, alone or two together, whose replay gives a learner's tables."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.findings.naming import Mistake
from grader.replay.catalogue import OTHER_CONSTANTS, USUAL_CONSTANTS
from grader.replay.changes import Change, Changes, Known
from grader.replay.playback import Fit, Player, Replay
from grader.replay.runs import Run

_PAIRED_WITH_CONSTANTS = {"alpha", "gamma", "terminated"}
"""There are many constants, so each is paired only with its usual companions."""
_FEWEST_EXACT, _FIRST_STEPS = 8, 20
_FORMS_FOR_PAIRS, _MOST_STEPS_FOR_PAIRS = 2, 2000


@dataclass(frozen=True)
class Match:
    form: Changes
    mistakes: Known
    run: Run
    """One whose table the right algorithm does not give, and this gives exactly."""
    replay: Replay

    @property
    def changes(self) -> Changes:
        return self.without(None)

    def without(self, mended: Mistake | None) -> Changes:
        return (*self.form, *(way for mistake, way in self.mistakes if mistake is not mended))


def matches(
    forms: Sequence[Changes],
    needed: Sequence[Run],
    wrong: Sequence[Run],
    further: Iterable[Run] = (),
) -> list[Match]:
    """The simplest explanations of the `needed` runs, some of which are `wrong`.

    The `further` ones only break ties: over a long run, a wrong sign magnifies rounding.
    """
    algorithm = wrong[0].exercise.algorithm
    # A short run that is wrong rules most suspects out soonest.
    runs = sorted(
        (run for run in needed if run.can_be_replayed),
        key=lambda run: len(run.steps) * (1 if run in wrong else 4),
    )
    alone = (*algorithm.mistakes, *USUAL_CONSTANTS)
    found = list(_fitting(zip(alone, strict=True), forms, runs, wrong))
    if not (found or algorithm.tosses_coins or len(runs[0].steps) > _MOST_STEPS_FOR_PAIRS):
        runs, forms = [*_beginning(runs[0]), *runs], forms[:_FORMS_FOR_PAIRS]
        found = list(_fitting(_pairs(alone), forms, runs, wrong)) or list(
            _fitting(zip(OTHER_CONSTANTS, strict=True), forms, runs, wrong)
        )
    return _narrowed(found, further) if found else []


def _beginning(run: Run) -> list[Run]:
    """One more run of a few steps costs far less than a thousand replays of a whole one."""
    steps = next((cut for cut in run.cuts if cut >= _FIRST_STEPS), len(run.steps))
    first = run.prefix(steps) if 2 * steps < len(run.steps) and not run.setting.searched else None
    return [first] if first else []


def proved(forms: Sequence[Changes], suspects: Known, small: Run) -> list[Match]:
    """Those for which some of their unseen choices give each table of a small probe."""
    tried = (
        Match(form, (one,), small, _replayed(small, (*form, one[1]), prove=True))
        for one in suspects
        for form in forms
    )
    return [match for match in tried if match.replay.fit is Fit.YES]


def has_plain_cause(form: Changes, run: Run) -> bool:
    """Whether a mistake in the formula gives the run's table, with no unseen choice to help it."""
    ways = (way for _, way in run.exercise.algorithm.mistakes if not way.learner)
    replays = (_replayed(run, (*form, way)) for way in ways)
    return any(one.fit is Fit.YES and not one.tape for one in replays)


def is_decided(found: Iterable[Match]) -> bool:
    return len({frozenset(mistake.code for mistake, _ in match.mistakes) for match in found}) == 1


def _pairs(alone: Known) -> Iterator[Known]:
    simple = [one for one in alone if not (one[1].learner or one[1].rewrite or one[1].where)]
    for first, second in itertools.combinations(simple, 2):
        touched = first[1].touches | second[1].touches
        is_slow = second in USUAL_CONSTANTS and not touched <= _PAIRED_WITH_CONSTANTS
        if first[1].touches.isdisjoint(second[1].touches) and not is_slow:
            yield first, second


def _fitting(
    suspects: Iterable[Known], forms: Sequence[Changes], runs: Sequence[Run], wrong: Sequence[Run]
) -> Iterator[Match]:
    for mistakes in suspects:
        found = (_tried(form, mistakes, runs, wrong) for form in forms)
        if match := next(filter(None, found), None):
            yield match


def _tried(
    form: Changes, mistakes: Known, runs: Sequence[Run], wrong: Sequence[Run]
) -> Match | None:
    changes, match = (*form, *(way for _, way in mistakes)), None
    for run in runs:
        replay = _replayed(run, changes)
        if replay.fit is Fit.NO:
            return None
        if run in wrong and _is_proof(run, replay):
            match = match or Match(form, mistakes, run, replay)
    return match


def _is_proof(run: Run, replay: Replay) -> bool:
    """Unseen choices may leave some entries open, if enough others are given exactly."""
    if replay.fit is Fit.YES or replay.bounds is None:
        return replay.fit is Fit.YES
    lower, upper = replay.bounds
    exact = run.compared & (lower == upper) & (lower != run.start)
    return run.setting.features is None and int(exact.sum()) >= _FEWEST_EXACT


def _narrowed(found: list[Match], further: Iterable[Run]) -> list[Match]:
    # Double Q whose coin always falls one way is Q-learning, which needs no such luck.
    found, runs = [match for match in found if not match.replay.tape] or found, iter(further)
    while not is_decided(found) and (run := next(runs, None)):
        found = [match for match in found if _replayed(run, match.changes).fit] or found
    return found


def _replayed(run: Run, changes: tuple[Change, ...], prove: bool = False) -> Replay:
    """A mistake that makes the algorithm itself fail is not the one that made this table."""
    try:
        return Player(run, changes).replay(prove=prove)
    except Exception:
        return Replay(Fit.NO)

"""Tells a learner's training from the episodes in which it only tries out what it has learnt.

Those do no harm, if the table learns nothing from them. Episodes are left out whole, and the rest
must still be as many as were asked for, so no skipped update can pass for a test.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.replay import episodes
from grader.replay.exercise import Setting
from grader.replay.playback import Fit, replay
from grader.replay.runs import Run, Runner
from reference.model import Ints

_MOST_KINDS = 3
"""The training is looked for among so many kinds of episode, those with the most steps."""


def trained(runner: Runner, setting: Setting) -> Run:
    """The run with only its training, or whole if that cannot be told. Raises `RunFailed`."""
    run = _without_tests(runner.run(setting))
    if setting.park_after is None or run.whole is run.experience:
        return run
    starts = run.training[run.experience.episode_starts][: setting.park_after]
    tests = int(run.whole.episode_starts.searchsorted(starts[-1])) + 1 - len(starts)
    if tests <= 1:
        return run
    # The tests have used up episodes that were meant for training.
    return _without_tests(runner.run(replace(setting, park_after=setting.park_after + tests)))


def wrong_length(run: Run) -> Finding | None:
    """Whether it trained for as long as it was asked to, in whole episodes."""
    setting, seen, exercise = run.setting, run.experience, run.exercise
    if setting.length == "steps":
        return episodes.too_few(seen, setting.asked) or episodes.missing_reset(seen)
    if not setting.counts_episodes:  # A budget need not be used up.
        return None
    max_steps = setting.given.get("max_steps")
    if setting.may_play_on and seen.episode_lengths.max(initial=0) > (max_steps or 0):
        max_steps = None
    terminated = exercise.terminated(seen)
    return episodes.episode_fault(seen, setting.asked, max_steps, terminated, exercise.own_cap)


def _without_tests(run: Run) -> Run:
    if run not in run.runner.trainings:
        run.runner.trainings[run] = _training(run) if _may_have_tests(run) else run
    return run.runner.trainings[run]


def _may_have_tests(run: Run) -> bool:
    setting, starts = run.setting, run.whole.episode_starts
    if setting.counts_episodes:
        return len(starts) > setting.asked
    if setting.length != "steps" or len(run.whole) <= setting.asked:
        return False
    return starts[-1] >= setting.asked or not _fit(run)  # It may just finish its last episode.


def _training(run: Run) -> Run:
    in_a_row = list(_in_a_row(run))
    whole_episodes = [one for one in in_a_row if not wrong_length(one)]
    if certain := next((one for one in whole_episodes if _fit(one) is Fit.YES), None):
        return certain
    kinds = list(_by_caller(run))
    long_enough = [one for one in kinds if not wrong_length(one)]
    if possible := next(filter(_fit, [*long_enough, *whole_episodes]), None):
        return possible
    # The update is wrong, or the count is. A lone first step is a trial in either case.
    lengths = run.whole.episode_lengths
    if in_a_row and len(lengths) == run.setting.asked + 1 and lengths[0] == 1:
        return in_a_row[1]
    return next(iter([*filter(_fit, [run, *kinds]), *long_enough, run]))


def _fit(run: Run) -> Fit:
    if not run.can_be_replayed:
        return Fit.MAYBE
    fits = (replay(run, form, with_rows=True).fit for form in run.exercise.forms)
    return next(filter(None, fits), Fit.NO)


def _in_a_row(run: Run) -> Iterator[Run]:
    """The first episodes, and those that follow one trial."""
    edges = [*run.whole.episode_starts.tolist(), len(run.whole)]
    for first in (0, 1) if run.setting.counts_episodes else ():
        yield replace(run, training=np.arange(edges[first], edges[first + run.setting.asked]))


def _by_caller(run: Run) -> Iterator[Run]:
    """Each kind of episode, by the code that took its steps. That is only the child's word."""
    callers = run.runner.callers(run)
    if callers is None:
        return
    kinds = _kinds(callers, run.whole.episode_starts.astype(int))
    names, sizes = np.unique(kinds, return_counts=True)
    for kind in names[np.argsort(-sizes, kind="stable")][:_MOST_KINDS] if len(names) > 1 else ():
        yield replace(run, training=np.flatnonzero(kinds == kind))


def _kinds(callers: Ints, episode_starts: Ints) -> Ints:
    """For each step. Callers that take steps in the same episode are of one kind."""
    firsts = callers[episode_starts].repeat(np.diff(episode_starts, append=len(callers)))
    kind_of = np.arange(callers.max() + 1)
    for one, other in set(zip(firsts.tolist(), callers.tolist(), strict=True)):
        kind_of[kind_of == kind_of[other]] = kind_of[one]
    return np.asarray(kind_of[callers])

"""A learner's probes as hurdles, with simpler ones that tell its bugs apart."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from grader.replay.changes import Changes
from grader.replay.examination import Examination
from grader.replay.exercise import Setting
from grader.replay.exploration import along_replay, most_missed
from grader.replay.playback import replay, wrong_entries
from grader.replay.runs import Run, RunFailed
from grader.replay.update_check import UpdateCheck
from grader.sandbox.hurdles import CLEARED, NO_ANSWER, Aspect, Hurdle, Score
from grader.sandbox.trial import Trial

_LINES_AN_EPISODE, _LINES_BESIDES = 1500, 20_000
_LINES_A_PLANNED_STEP = 500
_RATES = ("alpha", "gamma", "epsilon", "lam")
_ONE_STEP = {"n": 1, "lam": 0.0}
_NOT_CUT_OFF, _FEW_EPISODES = 200, 6
_FEWEST_WRONG_TIES = 3
_MOST_MISSED = 8
"""An action that is due so many times is never taken with a chance of 1 in 3,000."""


def hurdles(examine: Callable[[Trial], Examination], trial: Trial) -> Iterator[Hurdle]:
    """`trial` only chooses the probes."""
    examination = examine(trial)
    plan, passed = examination.plan, set(examination.runner.exercise.passed)

    def hurdle(setting: Setting, **traits: bool) -> Hurdle:
        each = _LINES_AN_EPISODE + _LINES_A_PLANNED_STEP * setting.given.get("planning_steps", 0)
        lines = _LINES_BESIDES + each * setting.asked
        return Hurdle(partial(_attempt, examine, setting), lines, **traits)

    if plan.quick:
        quick = _with_distinct_rates(plan.quick, passed)
        can_shorten = quick.counts_episodes and "episodes" in passed and not quick.searched
        whole = quick.asking(_FEW_EPISODES).but(max_steps=_NOT_CUT_OFF) if can_shorten else None
        if whole and examination.runner.exercise.algorithm.needs_search:
            quick = whole  # Too many of its choices at cut-offs would go unseen.
        one_step = {name: one for name, one in _ONE_STEP.items() if name in passed}
        if {"gamma", "alpha"} <= passed and "alpha" not in examination.runner.exercise.schedules:
            yield hurdle(quick.but(**one_step, gamma=0.0, alpha=1.0), is_simplified=True)
        if "gamma" in passed:
            yield hurdle(quick.but(**one_step, gamma=0.0), is_simplified=True)
        if whole and (one_step or whole is not quick):
            yield hurdle(whole.but(**one_step), is_simplified=True, is_like_the_next=True)
        yield hurdle(quick, is_measured=False)
    settings = dict.fromkeys((*plan.updates, *plan.choices))
    yield from map(hurdle, sorted(settings, key=lambda one: bool(one.given.get("planning_steps"))))
    if plan.first_tries and plan.choices:
        attempt = partial(_breaks_ties, examine, plan.first_tries)
        yield hurdle(plan.first_tries, is_measured=False)._replace(attempt=attempt)


def _with_distinct_rates(setting: Setting, passed: Collection[str]) -> Setting:
    """The search knows each of the student's names by its value."""
    rates: dict[str, float] = {}
    for name in (name for name in _RATES if name in passed and setting.given.get(name)):
        rate = setting.given[name]
        while rate in rates.values():
            rate = round(rate - 0.04, 2)
        rates[name] = rate
    return setting.but(**rates)


def _attempt(examine: Callable[[Trial], Examination], setting: Setting, trial: Trial) -> Score:
    examination = examine(trial)
    plan = examination.plan
    try:
        runs = list(examination.probes([setting]))
        if not runs:
            return CLEARED
        if examination.fault(runs):
            is_planning = bool(setting.given.get("planning_steps"))
            return Score(Aspect.UPDATE if is_planning else Aspect.EPISODES)
        check = UpdateCheck(plan, runs)
        if check.wrong or check.impostors():
            return Score(Aspect.UPDATE, _share_right(runs[0], check.form))
        if setting not in plan.choices:
            return CLEARED
        verdict = examination.choices(runs, check.form, name=False)
    except RunFailed:
        return NO_ANSWER
    is_idle = examination.runner.exercise.free_epsilon and not verdict.explored
    is_wrong = verdict.exploration or is_idle or _leaves_one_out(runs[0], check.form)
    return Score(Aspect.CHOICE) if is_wrong else CLEARED


def _leaves_one_out(run: Run, form: Changes) -> bool:
    """A case asks for more proof than one probe can give, but a fix may be refused on less."""
    choices = None if run.exercise.free_epsilon else along_replay(run, form)
    return most_missed(filter(None, [choices])) > _MOST_MISSED


def _breaks_ties(examine: Callable[[Trial], Examination], setting: Setting, trial: Trial) -> Score:
    """Ties soon pass in other runs, so a case shows a wrong way of breaking them only by luck.

    Code that also strays where there is no tie has a lowest epsilon of its own, which is right.
    """
    examination = examine(trial)
    with contextlib.suppress(RunFailed):
        for run in examination.probes([setting]):
            check = UpdateCheck(examination.plan, [run])
            choices = None if check.wrong else along_replay(run, check.form)
            if choices and len(strays := choices[choices.explored]) >= _FEWEST_WRONG_TIES:
                are_ties = strays.offered - strays.worse.sum(axis=1) > 1
                return Score(Aspect.CHOICE) if are_ties.all() else CLEARED
    return CLEARED


def _share_right(run: Run, form: Changes) -> float:
    """Of the entries that either table has changed."""
    if (bounds := replay(run, form).bounds) is None:
        return 0.0
    changed = run.compared & ((run.table != run.start) | (bounds[0] != run.start))
    return 1 - np.count_nonzero(wrong_entries(run.table, *bounds, changed)) / max(1, changed.sum())

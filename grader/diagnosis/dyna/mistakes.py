"""Says what is wrong with a run of Dyna-Q, if anything is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.dyna.replay import NEVER_TRIED, RIGHT, Account, DynaRun, merged
from grader.diagnosis.tabular import worked_steps
from grader.diagnosis.tabular.catalogue import FITTED, Q_LEARNING
from grader.diagnosis.tabular.matching import is_decided, matches
from grader.findings import common, naming
from grader.findings.naming import Evidence, Mistake
from grader.replay import episodes

_MOST_PLANNED = 2_000
"""Of a run that mistakes are looked for in. A probe has fewer, and a long run hides them."""
_ARITHMETIC = {"alpha", "gamma", "update", "future", "final", "reward"}
"""The parts of a rule that a second copy of the update, made for planning, can get wrong."""
_RECENT, _MANY_PAIRS = 10, 15
"""With so many pairs in memory, several are always older than so many steps."""

_ANY_TRIED = "Pick among all the states and actions that you have tried, in any episode."
_OWN_NAMES = "The planning loop needs variables of its own. Which does it share with the real step?"

_NO_PLANNING = Mistake(
    "no-planning",
    "It lists no planned updates, so it is plain Q-learning.",
    "After each real step, update from remembered ones, and append each pair to `planned`.",
)
_COUNT = Mistake(
    "wrong-planning-count",
    "It does not list `planning_steps` planned updates for each real step.",
    "Plan after every real step, the last of an episode too, and list every update.",
)
_UNTRIED = Mistake(
    "planned-untried-action",
    "It plans with an action that it has never tried in that state.",
    "Your memory knows nothing of such an action. " + _ANY_TRIED,
)
_HERE_ONLY = Mistake(
    "plans-current-state-only", "It plans only in the state that it has just left.", _ANY_TRIED
)
_FORGETS = Mistake(
    "plans-current-episode-only", "It never plans with a step of an earlier episode.", _ANY_TRIED
)
_FEW_PAIRS = Mistake(
    "plans-from-few-pairs", "It plans with only a small part of its memory.", _ANY_TRIED
)
_KEEPS_FIRST = Mistake(
    "memory-keeps-first-outcome",
    "Its memory keeps what an action did first, not what it did last.",
    "A new outcome replaces the old one.",
)
_OVERWRITES = Mistake(
    "planning-overwrites-state",
    "After planning, it takes itself to be in a state from its memory.",
    _OWN_NAMES,
)
_REAL_OUTCOME = Mistake(
    "planning-uses-real-step",
    "A planned update takes its reward or next state from the latest real step.",
    _OWN_NAMES,
)
_NOT_APPLIED = Mistake(
    "planning-not-applied",
    "The planned updates that it lists do not change its table.",
    "Is the new value stored, and in the table that you return?",
)
_NO_DIRECT = Mistake(
    "real-update-skipped",
    "It learns from planned steps only.",
    "A real step updates the table too, before any planning.",
)
OLD_OUTCOMES = Mistake(
    "old-outcomes-used",
    "Its planning is right only while each action always does the same.",
    "Keep one outcome for each state and action: the latest.",
)


def diagnose(run: DynaRun) -> list[Finding]:
    """Empty if the run is Dyna-Q."""
    steps = run.seen.experience
    fault = episodes.too_few(steps, run.seen.setting.given.episodes) or _miscount(run)
    if fault := fault or episodes.missing_reset(steps):
        return [fault]
    untried = np.flatnonzero(run.sources == NEVER_TRIED)
    if not len(untried) and run.fits(run.right):
        return []
    if not run.planning_steps and (named := _as_q_learning(run)):
        return named
    if not np.isfinite(run.seen.table).all():
        return [common.VALUES_NOT_FINITE.found(evidence=furthest_entry(run))]
    fitting = _fitting(run) if 0 < len(run.planned) <= _MOST_PLANNED else ()
    found = [mistake.found(detail, run.worked(account)) for mistake, detail, account in fitting]
    if len(untried) and not found:
        step, pair = untried[0] // run.planning_steps + 1, run.entry(run.planned[untried[0]])
        return [_UNTRIED.found(f"After step {step} it planned with {pair} ({run.described()}).")]
    return [naming.name(found, furthest_entry(run))]


def narrowness(run: DynaRun) -> list[Finding]:
    """For a probe of many short episodes, where picks at random go far all but certainly."""
    steps = run.seen.steps
    if (steps.state[run.sources] == steps.state[:, None]).all():
        return [_HERE_ONLY.found()]
    if (steps.episode[run.sources] == steps.episode[:, None]).all():
        return [_FORGETS.found()]
    return [_FEW_PAIRS.found()] if _keeps_to_few(run) else []


def _keeps_to_few(run: DynaRun) -> bool:
    """Whether the second half plans with few of the first half's pairs, or recent steps alone."""
    steps, half = run.seen.steps, len(run.picks) // 2
    known = np.unique((steps.state * run.seen.table.shape[1] + steps.action)[:half])
    ages = np.arange(len(run.picks))[:, None] - run.sources
    only_recent = len(known) >= _MANY_PAIRS and ages.max() <= _RECENT
    return bool(only_recent or np.isin(known, run.picks[half:]).mean() < 1 / 2)


def furthest_entry(run: DynaRun) -> Evidence:
    entry = worked_steps.furthest_entry(run.seen, run.replayed(run.right))
    return (("Run", run.described()), *entry)


def _miscount(run: DynaRun) -> Finding | None:
    if run.is_complete:
        return None
    if not len(run.planned):
        return _NO_PLANNING.found()
    return _COUNT.found(f"It listed {len(run.planned)} ({run.described()}).")


def _as_q_learning(run: DynaRun) -> list[Finding]:
    """The mistakes of a run without planning."""
    found = matches(Q_LEARNING, [run.seen], [])
    if not found:
        return []
    match = found[0]
    evidence = run.worked(Account(run.seen.steps, match.rule, match.rule))
    if not is_decided(found):
        possible = (mistake.found() for one in found for mistake in one.mistakes)
        return [naming.name(possible, evidence)]
    used = " ".join(f"It used {name} = {value:g}." for name, value in match.fitted.items())
    first, *others = match.mistakes
    return [first.found(used, evidence), *(mistake.found() for mistake in others)]


def _fitting(run: DynaRun) -> Iterator[tuple[Mistake, str, Account]]:
    for led_to in (lambda steps: steps.state, lambda steps: steps.next_state):
        believed, sources = run.recall(led_to=led_to)
        if (sources != NEVER_TRIED).all() and run.fits(
            account := Account(merged(believed, sources))
        ):
            yield _OVERWRITES, "", account
    if (run.sources != NEVER_TRIED).all():
        yield from (suspect for suspect in _suspects(run) if run.fits(suspect[2]))


def _suspects(run: DynaRun) -> Iterator[tuple[Mistake, str, Account]]:
    updates, real = run.right.updates, run.seen.steps
    yield _KEEPS_FIRST, "", Account(merged(*run.recall(keep_first=True)))
    latest = merged(real, np.indices(run.sources.shape)[0])
    for mixed_up in (
        "reward",
        "next_state",
        "next_state terminated",
        "reward next_state terminated",
    ):
        columns = {name: getattr(latest, name) for name in mixed_up.split()}
        yield _REAL_OUTCOME, "", Account(updates._replace(**columns))
    idle = replace(RIGHT, skipped=lambda steps: np.ones_like(steps.terminated))
    yield _NOT_APPLIED, "", Account(updates, planning=idle)
    yield _NO_DIRECT, "", Account(updates, real=idle)
    for mistake, way in Q_LEARNING.mistakes:
        if way.keys() <= _ARITHMETIC and FITTED not in way.values():
            account = Account(updates, planning=replace(RIGHT, **way))
            yield mistake, "Only its planned updates do this.", account

"""Names the mistake behind a rabbit's wrong values, and works the visit that shows it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.forager.replay import MeadowRun, MemoryRule, Visit
from grader.findings import common, naming
from grader.findings.naming import Evidence, Mistake
from reference.forager import remembered

_USUAL_MEMORIES = range(1, 11)
_USUAL_DECAYS = (0.25, 0.5, 0.75, 0.8, 0.9)

_CATALOGUE: dict[Mistake, dict[str, Any]] = {
    Mistake(
        "state-before-the-move",
        "You update the value of the state that a move left, not of the state that it led to.",
        "The rabbit chooses a move by the state that it leads to, so update that state's value.",
    ): {"visited": "origins"},
    Mistake(
        "state-after-regrowth",
        "After the last bite, you compute the state from the grass that has regrown elsewhere.",
        "Compute the visited state from where the grass was before you called `env.step`.",
    ): {"visited": "observed"},
    Mistake(
        "own-change-skipped",
        "You leave out the first energy change of a visit: the one from the move itself.",
        "The move onto the grass is already a bite, so its change must count, with weight 1.",
    ): {"delay": 1},
    Mistake(
        "energy-instead-of-change",
        "You remember the rabbit's total energy, not the change in its energy at each step.",
        "Use the change that `env.step` returns, not `env.energy`.",
    ): {"follows": "energies"},
    Mistake(
        "weights-reversed",
        "Your weights are in reverse order: the latest energy change counts the most.",
        "The oldest change in the memory has weight 1, the next has weight `decay`, and so on.",
    ): {"weigh": lambda changes, decay: remembered(changes[::-1], decay)},
    Mistake(
        "weights-normalised",
        "You divide the weighted energy changes by the sum of their weights.",
        "For one visit, only add the weighted changes. The average is taken over all visits.",
    ): {"weigh": lambda seen, decay: remembered(seen, decay) / remembered([1] * len(seen), decay)},
    Mistake(
        "first-change-decayed",
        "Your weights begin at `decay`, but they should begin at 1.",
        "The first change has the weight `decay ** 0`. Try your code on the task's example.",
    ): {"weigh": lambda changes, decay: decay * remembered(changes, decay)},
    Mistake(
        "no-decay",
        "You give all of the remembered energy changes the same weight.",
        "Multiply them by 1, `decay`, `decay ** 2` and so on, beginning with the oldest.",
    ): {"decay": 1.0},
    common.NEVER_UPDATED: {"fold": lambda value, worth, visits: value},
    Mistake(
        "sum-instead-of-average",
        "You add up the worth of a state's visits, but you do not take their average.",
        "Count the visits to each state, and divide the total by that count.",
    ): {"fold": lambda value, worth, visits: value + worth},
    Mistake(
        "latest-visit-only",
        "You replace a state's value with the worth of its latest visit.",
        "The value is the average over all visits, so keep a count of them for each state.",
    ): {"fold": lambda value, worth, visits: worth},
    Mistake(
        "average-of-two",
        "You average each new visit with the old value, so it counts as much as all earlier ones.",
        "Count the visits. The n-th visit should move the value only 1/n of the way to its worth.",
    ): {"fold": lambda value, worth, visits: (value + worth) / 2},
    Mistake(
        "unfinished-visits-counted",
        "You count the last visits of a life, although fewer than `memory` changes follow them.",
        "Count a visit only once all `memory` of its changes are known, and drop the others.",
    ): {"at_the_end": "count"},
    Mistake(
        "memory-spans-lives",
        "You complete the last visits of one life with energy changes from the next life.",
        "Empty the list of recent visits and changes each time that you call `env.reset()`.",
    ): {"at_the_end": "carry on"},
    Mistake(
        "values-reset-each-life",
        "Your values start from zero again in every life.",
        "Create the values and the counts of visits once, before the loop over the lives.",
    ): {"forgets": True},
}
_WRONG_MEMORY = Mistake(
    "wrong-memory",
    "The number of energy changes that you count for a visit is not `memory`.",
    "Use the `memory` argument, and check how many changes one visit really gets.",
)
_WRONG_DECAY = Mistake(
    "wrong-decay",
    "Your weights shrink by a factor that is not the `decay` that you were given.",
    "Use the `decay` argument, and look for a number in your code that replaces it.",
)
_UNKNOWN = naming.UNNAMED.reworded(
    "forager",
    message="Your values are not the averages that the task's rule gives for your rabbit's visits.",
    hint="Print the energy changes that you remember for one visit, and work out its worth and the "
    "state's new average by hand.",
)


def diagnose(whole: MeadowRun, right: MemoryRule, runs: Iterable[MeadowRun]) -> Finding:
    """`runs` grow ever longer, and the last is wrong. They are made only if they are needed."""
    found = [
        mistake.found(detail, _first_difference(whole, right, rule))
        for mistake, rule, detail in _suspects(right)
        if whole.fits(rule)
    ]
    if len({finding.code for finding in found}) == 1:
        return naming.name(found)
    run = next(run for run in runs if not run.fits(right))
    expected = run.replay(right)
    state = int(np.abs(run.values - expected).argmax())
    visits = [visit for visit in run.visits(right) if visit.state == state]
    evidence = (
        ("Your values are wrong after", f"{len(run.experience)} steps"),
        ("Compressed state", run.label(state)),
        ("Visits that count", str(len(visits))),
        *((("The last of those visits", _described(run, visits[-1])),) if visits else ()),
        ("Expected value", f"{expected[state]:.6g}"),
        ("Yours", f"{run.values[state]:.6g}"),
    )
    return naming.name(found, evidence, _UNKNOWN)


def _suspects(right: MemoryRule) -> Iterator[tuple[Mistake, MemoryRule, str]]:
    for mistake, changes in _CATALOGUE.items():
        yield mistake, replace(right, **changes), ""
    for memory in _USUAL_MEMORIES:
        detail = f"You count {memory} changes, but `memory` was {right.memory}."
        yield _WRONG_MEMORY, replace(right, memory=memory), detail
    for decay in _USUAL_DECAYS:
        detail = f"Your factor is {decay:g}, but `decay` was {right.decay:g}."
        yield _WRONG_DECAY, replace(right, decay=decay), detail


def _first_difference(run: MeadowRun, right: MemoryRule, mistaken: MemoryRule) -> Evidence:
    expected, theirs = ({v.step: v for v in run.visits(rule)} for rule in (right, mistaken))
    for step in sorted(expected.keys() | theirs.keys()):
        if _differ(expected.get(step), theirs.get(step)):
            return (
                *move_rows(run, step),
                ("Expected", _described(run, expected.get(step))),
                ("Yours", _described(run, theirs.get(step))),
            )
    return ()


def move_rows(run: MeadowRun, step: int) -> Evidence:
    """When and where a step was taken."""
    meadow, seen = run.meadow, run.experience
    life = int(seen.episode_starts.searchsorted(step, "right"))
    rabbit, grass = meadow.positions[seen.states[step] % len(meadow.positions)]
    reached = meadow.positions[meadow.results[seen.states[step], seen.actions[step]]][0]
    return (
        ("Step", f"{step - seen.episode_starts[life - 1] + 1} of life {life}"),
        ("Move", f"{rabbit} to {reached}, with the grass at {grass}"),
    )


def _differ(one: Visit | None, other: Visit | None) -> bool:
    if one is None or other is None:
        return True
    return one.state != other.state or not math.isclose(one.value, other.value)


def _described(run: MeadowRun, visit: Visit | None) -> str:
    if visit is None:
        return "the visit does not count"
    followed = ", ".join(f"{change:+.4g}" for change in visit.followed)
    return (
        f"the changes {followed} are worth {visit.worth:.6g}, "
        f"so state {run.label(visit.state)} has the value {visit.value:.6g}"
    )

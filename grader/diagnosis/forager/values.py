"""Names the mistake behind a rabbit's wrong values, and works the visit that shows it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.forager.replay import Lives, Rule, Visit
from grader.findings import common, naming
from grader.findings.naming import Evidence, Mistake
from reference.forager import remembered

_USUAL_MEMORIES = range(1, 11)
_USUAL_DECAYS = (0.25, 0.5, 0.75, 0.8, 0.9)

_CATALOGUE: dict[Mistake, dict[str, Any]] = {
    Mistake(
        "state-before-the-move",
        "A move's changes are credited to the state that it left, not the one it resulted in.",
        "The rabbit compares moves by their results, so those are what must be valued.",
    ): {"visited": "origins"},
    Mistake(
        "state-after-regrowth",
        "The last bite is credited to a state in which the grass has already regrown elsewhere.",
        "Where was the grass when the rabbit chose that move?",
    ): {"visited": "observed"},
    Mistake(
        "own-change-skipped",
        "A visit's memory begins one step late, without the change of the move that made it.",
        "Arriving on the grass is itself a bite.",
    ): {"delay": 1},
    Mistake(
        "energy-instead-of-change",
        "It remembers the rabbit's energy, not the changes in it.",
        "A well-fed rabbit far from the grass is not in a good state.",
    ): {"follows": "energies"},
    Mistake(
        "weights-reversed",
        "The latest change counts most, not the one that came first after the visit.",
        "Which end of your memory has weight 1?",
    ): {"weigh": lambda changes, decay: remembered(changes[::-1], decay)},
    Mistake(
        "weights-normalised",
        "The weighted changes are divided by the sum of their weights.",
        "The average is over visits. Within one visit, the weighted changes are only added.",
    ): {"weigh": lambda seen, decay: remembered(seen, decay) / remembered([1] * len(seen), decay)},
    Mistake(
        "first-change-decayed",
        "The weights begin at `decay`, not at 1.",
        "Check the first exponent against the task's worked example.",
    ): {"weigh": lambda changes, decay: decay * remembered(changes, decay)},
    Mistake(
        "no-decay",
        "All remembered changes count alike.",
        "Where does your code use `decay`?",
    ): {"decay": 1.0},
    common.NEVER_UPDATED: {"fold": lambda value, worth, visits: value},
    Mistake(
        "sum-instead-of-average",
        "A state's value is the total of its visits, not their average.",
        "Visiting a state more often should not make it worth more.",
    ): {"fold": lambda value, worth, visits: value + worth},
    Mistake(
        "latest-visit-only",
        "Each visit replaces the state's value.",
        "All visits count alike, so you need to know how many there were.",
    ): {"fold": lambda value, worth, visits: worth},
    Mistake(
        "average-of-two",
        "Each visit is averaged with the old value, so it counts as much as all earlier ones.",
        "The hundredth visit should move the value less than the second did.",
    ): {"fold": lambda value, worth, visits: (value + worth) / 2},
    Mistake(
        "unfinished-visits-counted",
        "A life's last visits count, although their memory never filled.",
        "Too few changes follow them to compare with the others.",
    ): {"at_the_end": "count"},
    Mistake(
        "memory-spans-lives",
        "A life's last visits are credited with the first changes of the next life.",
        "What should be emptied at `reset`?",
    ): {"at_the_end": "carry on"},
    Mistake(
        "values-reset-each-life",
        "The values start from zero again in every life.",
        "Only the short memory ends with a life.",
    ): {"forgets": True},
}
_WRONG_MEMORY = Mistake(
    "wrong-memory",
    "It remembers another number of changes than the one given.",
    "Use the argument, and count how many changes one visit really gets.",
)
_WRONG_DECAY = Mistake(
    "wrong-decay", "Its weights fall by another factor than the one given.", "Use the argument."
)


def matches(lives: Lives, right: Rule) -> list[Finding]:
    """The known mistakes that give the rabbit's values."""
    return [
        mistake.found(detail, _first_difference(lives, right, rule))
        for mistake, rule, detail in _suspects(right)
        if lives.fits(rule)
    ]


def diagnose(found: list[Finding], right: Rule, runs: Iterable[Lives]) -> Finding:
    """`runs` grow ever longer, and the last is wrong. They are made only if they are needed."""
    if len({finding.code for finding in found}) == 1:
        return naming.name(found)
    lives = next(lives for lives in runs if not lives.fits(right))
    expected = lives.replay(right)
    state = int(np.abs(lives.values - expected).argmax())
    visits = [visit for visit in lives.visits(right) if visit.state == state]
    evidence = (
        ("Shortest wrong run", f"{len(lives.experience)} step(s)"),
        ("Compressed state", f"{lives.label(state)}, with {len(visits)} visit(s) that count"),
        *((("Its last visit", _told(lives, visits[-1])),) if visits else ()),
        ("Expected value", f"{expected[state]:.6g}"),
        ("Yours", f"{lives.values[state]:.6g}"),
    )
    return naming.name(found, evidence)


def _suspects(right: Rule) -> Iterator[tuple[Mistake, Rule, str]]:
    for mistake, changes in _CATALOGUE.items():
        yield mistake, replace(right, **changes), ""
    for memory in _USUAL_MEMORIES:
        detail = common.used(memory, right.memory)
        yield _WRONG_MEMORY, replace(right, memory=memory), detail
    for decay in _USUAL_DECAYS:
        detail = common.used(decay, right.decay)
        yield _WRONG_DECAY, replace(right, decay=decay), detail


def _first_difference(lives: Lives, right: Rule, mistaken: Rule) -> Evidence:
    expected, theirs = ({v.step: v for v in lives.visits(rule)} for rule in (right, mistaken))
    for step in sorted(expected.keys() | theirs.keys()):
        if _differ(expected.get(step), theirs.get(step)):
            return (
                *move_rows(lives, step),
                ("Expected", _told(lives, expected.get(step))),
                ("Yours", _told(lives, theirs.get(step))),
            )
    return ()


def move_rows(lives: Lives, step: int) -> Evidence:
    """When and where a step was taken."""
    meadow, seen = lives.meadow, lives.experience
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


def _told(lives: Lives, visit: Visit | None) -> str:
    if visit is None:
        return "the visit does not count"
    followed = ", ".join(f"{change:+.4g}" for change in visit.followed)
    return (
        f"{followed} is worth {visit.worth:.6g}, "
        f"so state {lives.label(visit.state)} has the value {visit.value:.6g}"
    )

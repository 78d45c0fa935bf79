"""Names the mistake behind a rabbit's wrong values, and works the visit that shows it."""

import math

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.forager.runs import MeadowRun, Visit
from grader.findings import naming
from grader.findings.naming import Evidence, Mistake
from grader.replay import matching
from grader.replay.changes import Change, Changes

_SHORT_LIFE = 8
"""The steps of a short life, besides those that fill the memory."""

_UNKNOWN = naming.UNNAMED.reworded(
    "forager",
    message="Your values are not the averages that the task's rule gives for your rabbit's visits.",
    hint="Print the energy changes that you remember for one visit, and work out its worth and the "
    "state's new average by hand.",
)


def diagnose(whole: MeadowRun) -> list[Finding]:
    """For a run whose values are wrong. A short one rules most mistakes out sooner."""
    short = whole.shorter(lives=2, steps=whole.run.setting.given["memory"] + _SHORT_LIFE)
    runs = [one for one in (short, whole) if one]
    wrong = [one.run for one in runs if not one.has_right_values]
    found = matching.matches(whole.run.exercise.forms, [one.run for one in runs], wrong)
    if matching.is_decided(found):
        return [_named(whole, found[0], *one) for one in found[0].mistakes]
    possible = (mistake.found() for match in found for mistake, _ in match.mistakes)
    return [naming.name(possible, _first_wrong_value(whole), _UNKNOWN)]


def _named(run: MeadowRun, match: matching.Match, mistake: Mistake, way: Change) -> Finding:
    evidence = _first_difference(run, match.without(mistake), match.changes)
    for name, used in way.parameters.items():
        return mistake.found("", evidence, used=used, given=run.run.setting.given[name])
    return mistake.found(evidence=evidence)


def _first_wrong_value(whole: MeadowRun) -> Evidence:
    """From the shortest life that gives one, or else from the whole run."""
    memory = whole.run.setting.given["memory"]
    lives = (whole.shorter(lives=1, steps=memory + more) for more in range(_SHORT_LIFE))
    run = next((one for one in lives if one and not one.has_right_values), whole)
    theirs, counted = run.run.table[:, 0], run.visits()
    expected = np.zeros(len(theirs))
    for visit in counted:
        expected[visit.state] = visit.value
    state = int(np.abs(theirs - expected).argmax())
    visits = [visit for visit in counted if visit.state == state]
    return (
        ("Your values are wrong after", f"{len(run.experience)} steps"),
        ("Compressed state", run.label(state)),
        ("Visits that count", str(len(visits))),
        *((("The last of those visits", _described(run, visits[-1])),) if visits else ()),
        ("Expected value", f"{expected[state]:.6g}"),
        ("Yours", f"{theirs[state]:.6g}"),
    )


def _first_difference(run: MeadowRun, right: Changes, mistaken: Changes) -> Evidence:
    expected, theirs = ({v.step: v for v in run.visits(one)} for one in (right, mistaken))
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

"""Checks how a rabbit compresses positions, and how it chooses its moves."""

import math
from collections.abc import Callable

import numpy as np

from grader.core.records import Finding
from grader.diagnosis.forager.replay import TOLERANCE, Lives, Rule
from grader.diagnosis.forager.values import move_rows
from grader.findings import naming
from grader.findings.naming import Mistake
from grader.replay.chance import is_beyond_luck
from reference.forager import Meadow
from reference.model import Bools, Floats

_COMPRESSIONS: dict[Mistake, list[Callable[[int, int], float]]] = {
    Mistake(
        "manhattan-distance",
        "The compression adds the distances in rows and in columns.",
        "A diagonal move covers a row and a column at once.",
    ): [lambda down, right: abs(down) + abs(right)],
    Mistake(
        "euclidean-distance",
        "The compression measures the straight line to the grass.",
        "Count moves: a diagonal one is no longer than a straight one.",
    ): [
        lambda down, right: down**2 + right**2,
        lambda down, right: int(math.hypot(down, right)),
        lambda down, right: round(math.hypot(down, right)),
    ],
    Mistake(
        "shorter-axis",
        "The compression takes the smaller of the distances in rows and in columns.",
        "A rabbit in the grass's row is not yet on the grass.",
    ): [lambda down, right: min(abs(down), abs(right))],
    Mistake(
        "signed-distance",
        "The compression depends on which side of the rabbit the grass is.",
        "A distance is never negative.",
    ): [
        max,
        min,
        lambda down, right: abs(max(down, right)),
        lambda down, right: abs(min(down, right)),
        lambda down, right: max(abs(down), right),
        lambda down, right: max(abs(down), -right),
        lambda down, right: max(down, abs(right)),
        lambda down, right: max(-down, abs(right)),
    ],
    Mistake(
        "one-state-only",
        "The compression gives every position the same state.",
        "The rabbit must be able to tell nearer from further.",
    ): [lambda down, right: 0],
    Mistake(
        "one-axis-only",
        "The compression looks at rows only, or at columns only.",
        "The rabbit must cover both.",
    ): [lambda down, right: abs(down), lambda down, right: abs(right)],
}
"""Each mistake's forms, as functions of the grass's offset from the rabbit."""

_FEWEST_DECISIONS = 0.1
"""A share of the positions. Telling only "on the grass" from "off it" gives 0.19 or more."""
_NOT_JUDGED = " Until the compression tells moves apart, the learner earns nothing."
_IN_THE_SOUR_MEADOW = " This was in the extra run, where grass costs energy."

_STRAIGHT = Mistake(
    "values-ignored",
    "It heads straight for the grass, whatever its values say.",
    "The rabbit must learn that nearer is better. Choose by the values, not by the distance.",
)
_WORST = Mistake(
    "worst-move-taken",
    "It takes the move whose result is worth least.",
    "A high value means that energy followed.",
)
_NOT_GREEDY = Mistake(
    "not-greedy",
    "It takes moves whose result is not the one worth most.",
    "Compare the compressed states that the nine moves result in. Nothing but ties is random.",
)
TIES = Mistake(
    "ties-not-random",
    "Among equally good moves it favours the first or the last.",
    "All values start equal, so a rabbit that always takes the same move finds little.",
)


def compression_fault(meadow: Meadow, labels: Floats) -> Finding | None:
    """Any labels will do that group the positions as the distance does."""
    if _same_groups(labels, meadow.distances.astype(float)):
        return None
    offsets = [(grass[0] - rabbit[0], grass[1] - rabbit[1]) for rabbit, grass in meadow.positions]
    found = [
        mistake.found()
        for mistake, forms in _COMPRESSIONS.items()
        if any(_same_groups(labels, np.array([f(*o) for o in offsets])) for f in forms)
    ]
    first = int((labels != meadow.distances).argmax())
    evidence = (
        ("Rabbit, grass", "{}, {}".format(*meadow.positions[first])),
        ("Expected", str(meadow.distances[first])),
        ("Yours", f"{labels[first]:g}"),
    )
    fault = naming.name(found, evidence)
    if tells_moves_apart(meadow, labels):
        return fault
    return fault.model_copy(update={"hint": fault.hint + _NOT_JUDGED, "wording": ""})


def tells_moves_apart(meadow: Meadow, labels: Floats) -> bool:
    """If not, every move is a best one, and a random walk passes for a learner."""
    results = labels[meadow.results]
    return bool((results != results[:, :1]).any(axis=1).mean() >= _FEWEST_DECISIONS)


def choice_fault(lives: Lives, rule: Rule) -> Finding | None:
    """For a rabbit whose values follow `rule`."""
    return _worse_move(lives, rule) or (TIES.found() if _favours_an_end(lives) else None)


def sour_choice_fault(lives: Lives, rule: Rule) -> Finding | None:
    """Where grass is bad, making for it looks like choosing the worst, so that is not named."""
    fault = _worse_move(lives, rule, if_worst=_NOT_GREEDY)
    return fault and fault.model_copy(
        update={"message": fault.message + _IN_THE_SOUR_MEADOW, "wording": ""}
    )


def _worse_move(lives: Lives, rule: Rule, if_worst: Mistake = _WORST) -> Finding | None:
    """The values that it chose by may lag by a step, or until the life's end."""
    seen, history = lives.experience, _history(lives, rule)
    steps, results = np.arange(len(seen)), lives.compressed[lives.meadow.results[seen.states]]
    times = (steps, np.maximum(steps - 1, 0), seen.episode_starts.repeat(seen.episode_lengths))
    worths = np.array([history[time[:, None], results] for time in times])
    chosen, margin = worths[:, steps, seen.actions], TOLERANCE * np.abs(history).max()
    wrong = (chosen < worths.max(axis=2) - margin).all(axis=0)
    if not wrong.any():
        return None
    step = int(wrong.argmax())
    evidence = (
        *move_rows(lives, step),
        ("Worth of each move", ", ".join(f"{worth:.4g}" for worth in worths[0, step])),
        ("Yours", f"move {seen.actions[step]}, worth {chosen[0, step]:.4g}"),
    )
    always_worst = (chosen <= worths.min(axis=2) + margin).any(axis=0).all()
    detail = f"{wrong.sum()} of its {len(steps)} moves were not among the best."
    if _always_nearest(lives):
        return _STRAIGHT.found(detail, evidence)
    return (if_worst if always_worst else _NOT_GREEDY).found(detail, evidence)


def _always_nearest(lives: Lives) -> bool:
    seen, meadow = lives.experience, lives.meadow
    distances = meadow.distances[meadow.results[seen.states]]
    return bool((distances[np.arange(len(seen)), seen.actions] == distances.min(axis=1)).all())


def _same_groups(one: Floats, other: Floats) -> bool:
    pairs = set(zip(one.tolist(), other.tolist(), strict=True))
    return len(pairs) == len(np.unique(one)) == len(np.unique(other))


def _history(lives: Lives, rule: Rule) -> Floats:
    """The values before each step."""
    known = {visit.step + rule.memory: visit for visit in lives.visits(rule)}
    history = np.zeros((len(lives.experience), len(lives.values)))
    for step in range(1, len(history)):
        history[step] = history[step - 1]
        if step in known:
            history[step, known[step].state] = known[step].value
    return history


def _favours_an_end(lives: Lives) -> bool:
    """Moves with one result are tied whatever the rounding. Those that stay may count as one."""
    seen, meadow = lives.experience, lives.meadow
    results = lives.compressed[meadow.results[seen.states]]
    steps, origins = np.arange(len(seen)), seen.states % len(meadow.positions)
    tied: Bools = results == results[steps, seen.actions][:, None]
    tied &= meadow.results[seen.states] != origins[:, None]
    moved = tied[steps, seen.actions]
    tied, actions = tied[moved], seen.actions[moved]
    ends = (tied.argmax(axis=1), tied.shape[1] - 1 - tied[:, ::-1].argmax(axis=1))
    return any(is_beyond_luck(actions == end, 1 / tied.sum(axis=1)) for end in ends)

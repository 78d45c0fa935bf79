"""Checks how a rabbit compresses its position into a state."""

import math
from collections.abc import Callable

import numpy as np

from grader.core.records import Finding
from grader.findings import naming
from grader.findings.naming import Mistake
from reference.forager import Meadow
from reference.model import Floats

_CATALOGUE: dict[Mistake, list[Callable[[int, int], float]]] = {
    Mistake(
        "manhattan-distance",
        "Your `compress` adds the distance in rows to the distance in columns.",
        "The rabbit can move diagonally, which covers one row and one column in a single move.",
    ): [lambda down, right: abs(down) + abs(right)],
    Mistake(
        "euclidean-distance",
        "Your `compress` measures the straight line from the rabbit to the grass.",
        "Count moves instead. A diagonal move counts as one, just like a straight move.",
    ): [
        lambda down, right: down**2 + right**2,
        lambda down, right: int(math.hypot(down, right)),
        lambda down, right: round(math.hypot(down, right)),
    ],
    Mistake(
        "shorter-axis",
        "Your `compress` takes the smaller of the distance in rows and the distance in columns.",
        "A rabbit in the same row as the grass may still be several moves away from it.",
    ): [lambda down, right: min(abs(down), abs(right))],
    Mistake(
        "signed-distance",
        "The result of your `compress` depends on which side of the rabbit the grass is.",
        "A difference of rows or of columns can be negative. Take its absolute value.",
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
        "Your `compress` returns the same state for every position.",
        "Return the number of moves that the rabbit needs to reach the grass.",
    ): [lambda down, right: 0],
    Mistake(
        "one-axis-only",
        "Your `compress` looks only at the rows, or only at the columns.",
        "To reach the grass, the rabbit must get to both its row and its column.",
    ): [lambda down, right: abs(down), lambda down, right: abs(right)],
}
"""Each mistake's forms, as functions of the grass's offset from the rabbit."""

_UNKNOWN = naming.UNNAMED.reworded(
    "compression",
    message="Your `compress` does not return the number of moves from the rabbit to the grass.",
    hint="Draw a position on paper, count the moves, and compare that with what your code gives.",
)
NOTHING_TO_CHOOSE = Mistake(
    "nothing-to-choose",
    "With your `compress`, all nine moves lead to the same state almost everywhere.",
    "Correct `compress` first. Until then the rabbit has nothing to learn, so `learn` earns no "
    "points.",
)

_FEWEST_DECISIONS = 0.1
"""A share of the positions. Telling only "on the grass" from "off it" gives 0.19 or more."""


def fault(meadow: Meadow, labels: Floats) -> Finding | None:
    """Any labels will do that group the positions as the distance does."""
    if _same_groups(labels, meadow.distances.astype(float)):
        return None
    offsets = [(grass[0] - rabbit[0], grass[1] - rabbit[1]) for rabbit, grass in meadow.positions]
    found = [
        mistake.found()
        for mistake, forms in _CATALOGUE.items()
        if any(_same_groups(labels, np.array([f(*o) for o in offsets])) for f in forms)
    ]
    first = int((labels != meadow.distances).argmax())
    evidence = (
        ("Position", "the rabbit at {}, the grass at {}".format(*meadow.positions[first])),
        ("Expected", str(meadow.distances[first])),
        ("Yours", f"{labels[first]:g}"),
    )
    return naming.name(found, evidence, _UNKNOWN)


def tells_moves_apart(meadow: Meadow, by_position: Floats) -> bool:
    """Whether these labels or values leave a choice. If not, a random walk passes for a learner."""
    results = by_position[meadow.results]
    return bool((results != results[:, :1]).any(axis=1).mean() >= _FEWEST_DECISIONS)


def _same_groups(one: Floats, other: Floats) -> bool:
    pairs = set(zip(one.tolist(), other.tolist(), strict=True))
    return len(pairs) == len(np.unique(one)) == len(np.unique(other))

"""The worlds that a part may be graded on. Students' code may rely on the sizes of the course's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from grader.authoring.inference import sizes
from grader.authoring.inference.code import UNKNOWN
from grader.authoring.inference.sizes import Sizes
from grader.authoring.inference.subjects import Subject
from grader.inside.effects import callee

OWN_FILE = "worlds.py"
_NAMED = {
    r"frozen_?lake.*8x8|8x8.*frozen_?lake": ("lake-8x8", "FrozenLake8x8-v1"),
    r"frozen_?lake": ("lake", "FrozenLake-v1"),
    r"cliff": ("cliff", "CliffWalking-v1"),
    r"taxi": ("taxi", "Taxi-v3"),
    r"blackjack": ("blackjack", "Blackjack-v1"),
    r"windy": ("windy-grid", "windy-grid"),
}
_ID = r"(FrozenLake(8x8)?|CliffWalking|Blackjack|Taxi(?!-v[01]))-(?P<version>v\d)( 8x8)?"
_MAKES = re.compile(r"^make$|env|world", re.IGNORECASE)
_OPTIONS = ("is_slippery", "map_name", "is_rainy")
_SLIP = {"forward": 0.8, "left": 0.1, "right": 0.1}
_CLASSIC = "...G\n.#.D\nS...\n"
_GENERATED = ((4, 4), (4, 5))
_FEW_STATES, _MOST_MADE = 12, 20


@dataclass(frozen=True)
class World:
    name: str
    described: str
    keys: dict[str, Any] = field(default_factory=dict)
    """Those of its `[[maze]]` tables."""
    coordinates: int = 0
    """How many a state has, if it is a tuple."""

    @property
    def has_numbers(self) -> bool:
        """Whether its states are numbers."""
        return not self.coordinates

    @property
    def n_actions(self) -> int:
        """Of one that is not standard."""
        return int(self.keys.get("options", {}).get("n_actions", 4))

    @property
    def is_standard(self) -> bool:
        return "world" in self.keys and not self.is_own

    @property
    def is_own(self) -> bool:
        return OWN_FILE in self.keys.get("world", "")

    @property
    def tables(self) -> list[dict[str, Any]]:
        """A public case, and hidden ones."""
        if "world" in self.keys:
            hidden = {"name": f"{self.name}-hidden", "hidden": True}
            return [{"name": self.name} | self.keys, hidden | self.keys]
        generated: list[dict[str, Any]] = [
            {"name": f"{self.name}-{height}x{width}", "hidden": True}
            | {"generate": {"height": height, "width": width, "walls": 0.12}}
            for height, width in _GENERATED
        ]
        drawn: dict[str, Any] = {"name": self.name, "layout": _CLASSIC}
        return [table | {"slip": _SLIP} | self.keys for table in (drawn, *generated)]


MAZES = World("maze", "mazes")
GRIDS = World("grid", "mazes with (row, column) states", {"states": "row-column"}, 2)
LABELLED = World(
    "compass",
    "mazes with (x, y) states and named actions",
    {"states": "x-y", "actions": ["north", "east", "south", "west"]},
    2,
)


def likely(subject: Subject, asks_for_actions: bool) -> list[World]:
    """Code that asks which actions are legal tends to be written for named ones."""
    forms = [LABELLED, MAZES, GRIDS] if asks_for_actions else [MAZES, GRIDS]
    stated, *possible = sizes.of(subject)
    found = [*_made(subject), *_mentioned(subject)]
    if stated.coordinates or stated.n_actions not in (None, 4):
        found.append(_sized(stated))
    found += [*forms, *(_sized(one) for one in (stated, *possible) if any(one))]
    if subject.family == "planner":
        found = [one for one in found if one.name != "blackjack"]
    return [one for index, one in enumerate(found) if one not in found[:index]]


def _made(subject: Subject) -> Iterator[World]:
    """The one that is made last before the subject is first used comes first."""
    code = subject.code
    uses = (one.lineno for one in code.calls_of(subject.definition.name))
    first_use = min((line for line in uses if line > subject.definition.lineno), default=0)
    calls = [one for name, own in code.index.calls.items() if _MAKES.search(name) for one in own]
    calls.sort(key=lambda one: (one.lineno > first_use, abs(one.lineno - first_use)))
    for call in calls[:_MOST_MADE]:
        name = callee(call.func)
        if name == "make" and call.args:
            name = str(code.value(call.args[0], call.lineno))
        given = {one.arg: code.value(one.value, call.lineno) for one in call.keywords}
        options = {key: given[key] for key in _OPTIONS if given.get(key, UNKNOWN) is not UNKNOWN}
        if options.pop("map_name", None) == "8x8":
            name += " 8x8"
        yield from _called(name, options)


def _mentioned(subject: Subject) -> Iterator[World]:
    """By its id anywhere in the course's files, or by the name of a module that is imported."""
    for module in subject.code.course:
        for text in dict.fromkeys(module.index.strings):
            yield from _called(text, {}) if re.fullmatch(_ID, text) else ()
    for module in subject.code.support:
        yield from _called(module.name, {})


def _called(name: str, options: dict[str, Any]) -> Iterator[World]:
    fitting = (one for sign, one in _NAMED.items() if re.search(sign, name, re.IGNORECASE))
    for short, world in list(fitting)[:1]:
        if stated_id := re.fullmatch(_ID, name):
            world = f"{world.rpartition('-')[0]}-{stated_id['version']}"
        keys: dict[str, Any] = {"world": world}
        if options and options != {"is_slippery": short.startswith("lake")}:
            keys["options"] = options
            short = "-".join([short, *map(_in_a_name, options.items())]).lower()
        stated = ", ".join(f"{key}={one}" for key, one in keys.get("options", {}).items())
        described = f"{world} ({stated})" if stated else world
        yield World(short, described, keys, coordinates=3 if "Blackjack" in world else 0)


def _in_a_name(option: tuple[str, Any]) -> str:
    """Such as `not-slippery`, for `is_slippery=False`."""
    key, value = option
    return key.removeprefix("is_") if value else key.replace("is_", "not-")


def _sized(stated: Sizes) -> World:
    n_states, n_actions, coordinates = stated.n_states, stated.n_actions or 4, stated.coordinates
    if (coordinates, n_actions) == (2, 4):
        return GRIDS
    if not coordinates and n_actions == 6 and n_states in (None, 500):
        return next(_called("taxi", {}))
    shape = [n_states or _FEW_STATES]
    if coordinates > 1:
        shape = [4, 3, *[2] * (coordinates - 2)]
    states = f"states of {coordinates} coordinates" if shape[1:] else f"{shape[0]} states"
    return World(
        f"random-{'x'.join(map(str, shape))}-{n_actions}",
        f"random worlds with {n_actions} actions and {states}",
        {"world": f"{OWN_FILE}:random_world", "options": {"shape": shape, "n_actions": n_actions}},
        coordinates,
    )

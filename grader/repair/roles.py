"""Reads a trace: which of the student's names hold the state, the reward, gamma and so on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.core.records import Frozen

Value = bool | int | float | str | None

STATE, ACTION, REWARD, NEXT_STATE = "state", "action", "reward", "next_state"
"""Of the step that was taken last."""
TERMINATED, TRUNCATED, DONE = "terminated", "truncated", "done"
NEXT_ACTION = "next_action"
"""The action that is taken next."""
CURRENT = "current_state"
"""Where the agent is: the last step's next state, or the start after a reset."""
FIRST = "first_state"
"""Where the episode began. A name that keeps this value was never advanced."""
N_STATES, N_ACTIONS = "n_states", "n_actions"

_STEP = (STATE, ACTION, REWARD, NEXT_STATE, TERMINATED, TRUNCATED, FIRST)
FAMILIES = {
    **dict.fromkeys([STATE, NEXT_STATE, CURRENT, FIRST], "state"),
    **dict.fromkeys([ACTION, NEXT_ACTION], "action"),
    **dict.fromkeys([TERMINATED, TRUNCATED, DONE], "flag"),
    **dict.fromkeys([N_STATES, N_ACTIONS], "size"),
    REWARD: "reward",
}
"""Names of one family are easily mistaken for each other. Any other role is a parameter."""
USUAL_NAMES = {
    "epsilon": r"\b((cur\w*_)?eps(ilon)?(_t|_now)?|rar|explor\w*_(rate|prob\w*))$",
    "alpha": r"\b((cur\w*_)?alpha(_t)?|lr|learning_rate|step_size)$",
}
"""A rate that follows a schedule cannot be known by its value."""


class Visit(Frozen):
    steps: int
    just_reset: bool
    current: Value
    values: dict[str, Value] = {}
    watched: list[float | None] = []


class TracedLine(Frozen):
    file: str
    line: int
    count: int
    kinds: dict[str, str]
    visits: list[Visit]


class Trace(Frozen):
    """What `grader.inside.tracing` reports. The submission could have written any of it."""

    executed: int = 0
    ran_out: bool = False
    """Whether it was stopped for executing too many lines."""
    steps: list[tuple[Value, Value, Value, Value, bool, bool, Value]] = []
    lines: list[TracedLine] = []

    def truths(self, visit: Visit) -> dict[str, Value]:
        """What each role stood for at a visit, as far as it stood for anything."""
        truths: dict[str, Value] = {} if visit.current is None else {CURRENT: visit.current}
        if 0 < visit.steps <= len(self.steps) and not visit.just_reset:
            truths |= zip(_STEP, self.steps[visit.steps - 1], strict=True)
            truths[DONE] = truths[TERMINATED] or truths[TRUNCATED]
        if truths and 0 <= visit.steps < len(self.steps) and not truths.get(DONE):
            truths[NEXT_ACTION] = self.steps[visit.steps][1]
        return truths


@dataclass(frozen=True)
class Scope:
    """The names that can be used at one line."""

    traced: TracedLine
    trace: Trace = field(repr=False)
    parameters: Mapping[str, float]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """The type of each name. The submission chose these texts, so they are checked."""
        given = self.traced.kinds.items()
        return {name: kind for name, kind in given if name.replace(".", "_").isidentifier()}

    @cached_property
    def values(self) -> dict[str, list[Value]]:
        """At each visit. A comprehension's own names have a kind but no values."""
        visits = self.traced.visits
        names = (name for name in self.kinds if visits and name in visits[-1].values)
        return {name: [visit.values.get(name) for visit in visits] for name in names}

    @cached_property
    def roles(self) -> dict[str, tuple[str, ...]]:
        simple = ("bool", "int", "float", "str", "tuple")
        names = (name for name in self.values if self.kinds[name] in simple)
        return {name: tuple(self._roles(name)) for name in names}

    def holding(self, role: str) -> list[str]:
        """The names with this role, the plainest first."""
        names = (name for name, roles in self.roles.items() if role in roles)
        return sorted(names, key=lambda name: (len(self.roles[name]) > 2, name.count(".")))

    def _roles(self, name: str) -> Iterator[str]:
        values, is_flag = self.values[name], self.kinds[name] == "bool"
        fixed = [role for role, value in self.parameters.items() if self._is(name, role, value)]
        yield from fixed
        for role, truths in self._truths.items():
            suits = (FAMILIES[role] == "flag") == is_flag and not (fixed and role == FIRST)
            suits &= self.kinds[name] != "float" or role == REWARD
            pairs = [(values[at], truth) for at, truth in truths if values[at] is not None]
            if suits and pairs and all(value == truth for value, truth in pairs):
                yield role

    def _is(self, name: str, role: str, given: float) -> bool:
        """A rate that starts at a parameter's value keeps its role when it decays."""
        values: list[Any] = [value for value in self.values[name] if value is not None]
        if self.kinds[name] not in ("int", "float") or not values:
            return False
        if isinstance(given, int):
            return self.kinds[name] == "int" and all(value == given for value in values)
        is_named = role in USUAL_NAMES and bool(re.search(USUAL_NAMES[role], name.lower()))
        is_known = values[0] in self.parameters.values()
        return self.kinds[name] == "float" and (values[0] == given or (is_named and not is_known))

    @cached_property
    def _truths(self) -> dict[str, list[tuple[int, Value]]]:
        truths: dict[str, list[tuple[int, Value]]] = {}
        for at, visit in enumerate(self.traced.visits):
            for role, truth in self.trace.truths(visit).items():
                truths.setdefault(role, []).append((at, truth))
        return truths

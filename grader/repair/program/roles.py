"""Reads a trace: which of the student's names hold the state, the reward, gamma and so on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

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
EPISODE, EPISODE_FROM_ONE = "episode", "episode_from_one"
N_STATES, N_ACTIONS = "n_states", "n_actions"

_TELLING_VISITS = 4
_STEP = (STATE, ACTION, REWARD, NEXT_STATE, TERMINATED, TRUNCATED, FIRST)
FAMILIES = {
    **dict.fromkeys([STATE, NEXT_STATE, CURRENT, FIRST], "state"),
    **dict.fromkeys([ACTION, NEXT_ACTION], "action"),
    **dict.fromkeys([TERMINATED, TRUNCATED, DONE], "flag"),
    **dict.fromkeys([N_STATES, N_ACTIONS], "size"),
    **dict.fromkeys([EPISODE, EPISODE_FROM_ONE], "episode"),
    REWARD: "reward",
}
"""Names of one family are easily mistaken for each other. Any other role is a parameter."""
USUAL_NAMES = {
    "epsilon": r"\b((cur\w*_)?eps(ilon)?(_t|_now)?|rar|explor\w*_(rate|prob\w*))$",
    "alpha": r"\b((cur\w*_)?alpha(_t)?|lr|learning_rate|step_size)$",
}
"""A rate that follows a schedule cannot be known by its value."""
_OTHER_NAMES = {
    "gamma": r"discount|\bdisc$",
    "lam": "lambda",
    STATE: r"\b((prev\w*|old|last)_)?(s|state|obs)$",
    ACTION: r"\b((prev\w*|old|last)_)?(a|action)$",
    NEXT_STATE: r"\b((next|new)_?(s|state|obs)|(s|state|obs)(_?2|_next|_new|_prime|_)|ns|sp)$",
    NEXT_ACTION: r"\b((next|new)_?(a|action)|(a|action)(_?2|_next|_new|_prime|_)|na|ap)$",
}


def suggested_by(name: str) -> str:
    """The role that a name suggests, such as gamma for `self.discount`."""
    usual = USUAL_NAMES | _OTHER_NAMES
    found = (role for role in usual if re.search(usual[role], name.lower()))
    return next(found, name.rpartition(".")[2])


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
    diverged: bool = False
    """Whether it was stopped because a planner's values were growing without bound."""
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
        if self.steps and visit.steps <= len(self.steps):
            ended = sum(step[4] or step[5] for step in self.steps[: visit.steps])
            truths[EPISODE] = ended
            truths[EPISODE_FROM_ONE] = ended + 1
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
    def bound(self) -> list[str]:
        """The names that have a value already when the line is first run."""
        first = self.traced.visits[0].values if self.traced.visits else {}
        return [name for name in self.kinds if name in first]

    @cached_property
    def follows_termination(self) -> bool:
        """Whether the line runs only after an episode has terminated."""
        flags = self._truths.get(TERMINATED, [])
        return len(flags) == len(self.traced.visits) > 0 and all(flag for _, flag in flags)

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
        values, kind = self.values[name], self.kinds[name]
        fixed = self._parameters_in(name) if kind in ("int", "float") else []
        yield from fixed
        for role, truths in self._truths.items():
            family = FAMILIES[role]
            if (family == "flag") != (kind == "bool") or (kind == "float" and role != REWARD):
                continue
            if family == "episode":
                yield from [role] * _counts_episodes(values, truths)
            elif not (fixed and (role == FIRST or len(truths) < _TELLING_VISITS)):
                same = (values[at] == truth for at, truth in truths if values[at] is not None)
                yield from [role] * (next(same, False) and all(same))

    def _parameters_in(self, name: str) -> list[str]:
        """A rate keeps its role when it decays, and one that follows a schedule has its name."""
        values = [value for value in self.values[name] if value is not None]
        kind = int if self.kinds[name] == "int" else float
        given = {role: one for role, one in self.parameters.items() if type(one) is kind}
        starts = [role for role, one in given.items() if values and values[0] == one]
        if (starts and len(set(values)) == 1 and len(values) > 1) or kind is int:
            return starts * (len(set(values)) == 1)
        named = (role for role in USUAL_NAMES if re.search(USUAL_NAMES[role], name.lower()))
        return [
            role for role in named if role in given and not (len(values) == 1 and starts)
        ] or starts

    @cached_property
    def _truths(self) -> dict[str, list[tuple[int, Value]]]:
        truths: dict[str, list[tuple[int, Value]]] = {}
        for at, visit in enumerate(self.traced.visits):
            for role, truth in self.trace.truths(visit).items():
                truths.setdefault(role, []).append((at, truth))
        return truths


def _counts_episodes(values: list[Value], truths: list[tuple[int, Value]]) -> bool:
    """A counter is one behind from the end of an episode until the next one begins."""
    pairs = [(values[at], truth) for at, truth in truths if values[at] is not None]
    gaps = {b - a if type(a) is int and type(b) is int else None for a, b in pairs}
    return len({value for value, _ in pairs}) > 2 and 0 in gaps and gaps <= {0, 1}

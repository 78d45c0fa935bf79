"""A function or class of the solution that may become a part, with all the code that it runs."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from grader.authoring.inference import roles
from grader.authoring.inference.code import Code
from grader.authoring.inference.index import Definition
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.syntax import (
    Parameter,
    parameters,
    walk,
)
from grader.inside.effects import callee
from grader.interfaces.algorithms import LEARNERS, PLANNERS
from grader.repair.program.source import base_of, indices, word

Family = Literal["loop", "update", "callback", "planner"]
"""It owns the training loop; it has calls to act and to update; one call does both; it plans."""


@dataclass(frozen=True, eq=False)
class Subject:
    code: Code
    family: Family
    definition: Definition
    """The function or class that the part is about."""
    calls: Mapping[str, ast.FunctionDef] = field(default_factory=dict)
    """What the adapter calls, by its job: run, init, act, update, learn, start or end."""
    chooser: ast.ClassDef | None = None
    """The class that has `act`, if that is not the one that learns."""
    switch: tuple[str, str] | None = None
    """For code that does several algorithms: the parameter that chooses, and its value here."""

    @property
    def owner(self) -> ast.ClassDef | None:
        return self.definition if isinstance(self.definition, ast.ClassDef) else None

    @property
    def name(self) -> str:
        run = self.calls.get("run")
        name = self.definition.name + (f".{run.name}" if self.owner and run else "")
        return name + (' with {}="{}"'.format(*self.switch) if self.switch else "")

    @property
    def hint(self) -> str | None:
        """The algorithm that its name suggests."""
        among = PLANNERS if self.family == "planner" else LEARNERS
        names = [self.switch[1].replace("-", "_")] if self.switch else self.name.split(".")
        found = (roles.algorithm_in(name, among) for name in reversed(names))
        return next(filter(None, found), None)

    @property
    def version(self) -> int | None:
        """Which definition of its name it is; None for the last."""
        same = self.code.namesakes(self.definition.name)
        return None if same[-1] is self.definition else same.index(self.definition)

    @cached_property
    def constructor(self) -> list[Parameter]:
        return self.code.constructor_parameters(self.owner) if self.owner else []

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Those of its constructor and of its calls."""
        return [*self.constructor, *(p for call in self.calls.values() for p in parameters(call))]

    @cached_property
    def roles_given(self) -> set[str | None]:
        """The roles that the names of its parameters suggest."""
        return {role(one.name) for one in self.parameters}

    @cached_property
    def two_tables(self) -> list[str]:
        """The names of Double Q-learning's tables, if it is given them."""
        given = (one for call in self.main_calls for one in parameters(call))
        names = [one.name for one in given if role(one.name) == "table"]
        return names if len(names) == 2 else []

    @cached_property
    def attributes(self) -> list[str]:
        """Those that an object of its class is given."""
        stored = (one for one in self.nodes if isinstance(one, ast.Attribute))
        own = (
            one for one in stored if callee(one.value) == "self" and isinstance(one.ctx, ast.Store)
        )
        return list(dict.fromkeys(one.attr for one in own)) if self.owner else []

    @property
    def own_table(self) -> str | None:
        """Where an adapter finds the agent's table, if its name tells."""
        names = (name for name in self.attributes if role(name) in ("table", "values"))
        return next((f"agent.{name}" for name in names), None)

    @property
    def needs_a_state(self) -> bool:
        own = (one for call in self.calls.values() for one in parameters(call))
        return any(role(one.name, STEP) == "state" and one.default is None for one in own)

    @property
    def is_for_one_state(self) -> bool:
        """Whether it is a step of a planner, such as the backup of one state."""
        return self.family == "planner" and self.needs_a_state

    @cached_property
    def reach(self) -> list[ast.FunctionDef]:
        """Every function of the solution that it may run."""
        built = self.code.constructors(self.owner) if self.owner else []
        built += self.code.constructors(self.chooser) if self.chooser else []
        return self.code.reach([*self.calls.values(), *built], self.owner)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(walk(self.reach))

    @cached_property
    def words(self) -> set[str]:
        """The names, attributes and dict keys in its code."""
        keys = ("id", "attr", "arg", "value")
        found = (getattr(node, key, None) for node in self.nodes for key in keys)
        return {word for word in found if isinstance(word, str) and word.isidentifier()}

    @cached_property
    def roles(self) -> set[str | None]:
        return set(map(role, self.words))

    def most_indices(self, kind: str) -> int:
        """How many indices it gives to a thing with this role: 2 for `policy[s, a]`."""
        entries = (one for one in self.nodes if isinstance(one, ast.Subscript))
        named = ((ast.unparse(base_of(one)).removesuffix("()"), one) for one in entries)
        own = (one for name, one in named if role(word(name).removeprefix("get_")) == kind)
        return max((len(indices(one)) for one in own), default=0)

    def calls_into(self, other: "Subject") -> bool:
        return self is not other and any(one in self.reach for one in other.main_calls)

    @property
    def main_calls(self) -> list[ast.FunctionDef]:
        return [one for job, one in self.calls.items() if job in ("run", "update")]


def step_roles(function: ast.FunctionDef) -> list[str | None]:
    """Of each parameter. A lone state that comes with a reward is the next state."""
    found = [role(one.name, STEP) for one in parameters(function)]
    for noun in ("state", "action"):
        alike = [index for index, one in enumerate(found) if one in (noun, f"next_{noun}")]
        # Such as `last_state` and `state`, or `state1` and `state2`.
        if len(alike) == 2 and found[alike[0]] == found[alike[1]]:
            found[alike[0]], found[alike[1]] = noun, f"next_{noun}"
    if "state" in found and "action" not in found:
        found = ["action" if one == "next_action" else one for one in found]
    if "reward" in found and not {"action", "next_state"} & set(found):
        found = ["next_state" if one == "state" else one for one in found]
    return found

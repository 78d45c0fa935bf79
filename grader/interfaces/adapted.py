"""What the interfaces of all parts with an `algorithm` share: an adapter, and how it is called."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic import ConfigDict

from grader.core.errors import suggest
from grader.core.settings import Settings
from grader.interfaces.adapter import Homework
from grader.interfaces.base import Interface
from grader.sandbox.failures import Expectations


class OpenParameters(Settings):
    """Parameters that may include the instructor's own."""

    model_config = ConfigDict(extra="allow")


class Adapted(Interface):
    driver = "adapter"
    fixtures: tuple[str, ...] = (
        "student",
        "versions",
        "n_states",
        "n_actions",
        "states",
        "actions",
    )
    """What its adapter can name besides parameters. `inside.drivers.adapter` makes them."""

    def __init__(self, homework: Homework, returns: str) -> None:
        self.homework, self.adapter = homework, homework.adapter
        self.name, self.file = homework.algorithm, homework.file
        self.expected = Expectations(self.adapter.defines, returns)

    @property
    def schedules(self) -> Mapping[str, str]:
        return self.homework.schedules

    @property
    def parameter_names(self) -> Collection[str]:
        named = (name for name in self.adapter.names if name not in self.fixtures)
        return [*self.Parameters.model_fields, *named]

    def check_parameters(self, given: Mapping[str, Any]) -> None:
        for name in given.keys() - self.parameter_names:
            advice = suggest(name, self.parameter_names)
            raise ValueError(f"{name}: neither the algorithm nor the adapter uses it. {advice}")
        defaults = self.Parameters.model_fields.items()
        known = [*self.fixtures, *given, *(n for n, one in defaults if one.default is not None)]
        for name in self.adapter.names:
            if name not in known and name not in self.adapter.optional:
                raise self.adapter.error(
                    f"asks for `{name}`, which is not among the part's parameters, nor anything "
                    f"that the grader gives to {self.name}. {suggest(name, dict.fromkeys(known))}"
                )

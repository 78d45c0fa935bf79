"""Calls the student's code through the instructor's adapter, which gets what it names."""

import functools
import importlib
import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from grader.inside import loading, wire
from grader.inside.crash import MissingEntry
from grader.inside.drivers import gym_env, learners, planner, plans
from grader.inside.drivers.space import Space
from grader.inside.stepper import Stepper


class Call:
    """What the fixtures of one call share."""

    def __init__(self, student: ModuleType, setup: dict[str, Any], stepper: Stepper) -> None:
        self.student, self.setup, self.stepper = student, setup, stepper
        self.space = Space(setup)

    @functools.cached_property
    def env(self) -> gym_env.HiddenEnv:
        return gym_env.make_env(self.setup, self.stepper)


FIXTURES: dict[str, Callable[[Call], Any]] = {
    "student": lambda call: call.student,
    "versions": lambda call: functools.partial(loading.versions, call.student),
    "env": lambda call: call.env,
    "old_env": lambda call: gym_env.OldEnv(call.env),
    "policy": lambda call: learners.policy(call.setup, call.space),
    "n_states": lambda call: call.space.n_states,
    "n_actions": lambda call: call.space.n_actions,
    "states": lambda call: list(call.space.states),
    "actions": lambda call: call.space.actions_in,
}

READERS: dict[str, Callable[[Any, Call], Any]] = {
    "plan": lambda returned, call: plans.read(returned, call.setup, call.space),
    "table": lambda returned, call: learners.answer(returned, call.setup, call.space),
}
"""By `setup["answer"]`: turns what the adapter returned into plain data, or raises `BadAnswer`."""


def form(module: ModuleType) -> str:
    return "adapter"


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    if not setup:  # The sandbox's test of itself is a script, and has no adapter to call it.
        hasattr(module, "anything")  # A file is read when a name is first asked for.
        return loading.run_the_rest(module)
    call, given = Call(module, setup, stepper), setup["parameters"]
    function = getattr(_loaded(setup["adapter"]), setup["function"])
    names = inspect.signature(function).parameters
    if "old_env" in names:
        importlib.import_module("gym").claim_older_api()
    makers = FIXTURES | (planner.FIXTURES if setup["answer"] == "plan" else {})
    fixtures = {name: makers[name](call) for name in names if name in makers.keys() - given}
    try:
        return READERS[setup["answer"]](function(**given, **fixtures), call)
    except AttributeError as error:
        if error.obj is module:
            raise MissingEntry from error
        raise


def _loaded(source: str) -> ModuleType:
    """It is in no file here, so a student's own `adapter.py` cannot take its place."""
    module = sys.modules["_adapter"] = ModuleType("_adapter")
    exec(compile(source, wire.ADAPTER, "exec"), vars(module))
    return module

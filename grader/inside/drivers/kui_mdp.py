"""Drives value or policy iteration, one a run, as an agent class or as a function."""

from types import ModuleType
from typing import Any

import kuimaze
import kuimaze2
from kuimaze.gym_wrapper import _coordinates
from kuimaze2.mdp import Rewards

from grader.inside.crash import MissingEntry
from grader.inside.drivers import kui_cells
from grader.inside.pickling import ByReference
from grader.inside.stepper import Stepper

PACKAGES = kui_cells.PACKAGES

_CLASSES = {"value-iteration": "ValueIterationAgent", "policy-iteration": "PolicyIterationAgent"}
_FUNCTIONS = {name: "find_policy_via_" + name.replace("-", "_") for name in _CLASSES}
_OLD_COLOURS = {
    ".": (255, 255, 255),
    "#": (0, 0, 0),
    "S": (0, 0, 255),
    "G": (255, 0, 0),
    "D": (0, 255, 0),
}


def form(module: ModuleType) -> str:
    # As in kui-rl, the function decides: a file for the old package may have such classes too.
    for package, names in (("kuimaze", _FUNCTIONS), ("kuimaze2", _CLASSES)):
        if any(callable(getattr(module, name, None)) for name in names.values()):
            return package
    raise MissingEntry


def run(module: ModuleType, form: str, setup: dict[str, Any], stepper: Stepper) -> Any:
    algorithm, queries = setup["algorithm"], Queries()
    if callable(function := getattr(module, _FUNCTIONS[algorithm], None)):
        given = [setup["epsilon"]] if algorithm == "value-iteration" else []
        policy = function(MDPMaze(setup, queries), setup["gamma"], *given)
        keys: list[Any] = [kuimaze.State(column, row) for row, column in setup["cells"]]
    elif hasattr(agent := getattr(module, _CLASSES[algorithm], None), "find_policy"):
        assert agent
        policy = agent(MDPProblem(setup, queries), setup["gamma"], setup["epsilon"]).find_policy()
        keys = [kuimaze2.State(*cell) for cell in setup["cells"]]
    else:
        raise MissingEntry
    return kui_cells.read_policy(policy, keys) | {"queries": [queries.count, queries.digest]}


class Queries:
    """How often the transitions were asked for, and a digest of the questions in their order."""

    def __init__(self) -> None:
        self.count = self.digest = 0
        self._answers: dict[tuple[Any, Any], list[Any]] = {}

    def ask(self, successors: Any, state: Any, action: Any) -> list[Any]:
        """`successors(state, action)`, worked out once: a planner asks the same in every sweep."""
        question = state, action
        try:
            self.count, self.digest = self.count + 1, hash((self.digest, question))
        except TypeError:  # Such as an action in an array.
            return list(successors(state, action))
        if (answer := self._answers.get(question)) is None:
            answer = self._answers[question] = successors(state, action)
        return list(answer)

    def __deepcopy__(self, memo: object) -> "Queries":
        return self


class MDPProblem(ByReference, kuimaze2.MDPProblem):
    """The course's model, in which any cell may have a reward of its own."""

    def __init__(self, setup: dict[str, Any], queries: Queries) -> None:
        slip = setup["slip"] if setup["slip"]["forward"] < 1 else None
        step, goal, danger = (setup["rewards"][kind] for kind in ("step", "goal", "danger"))
        layout = kuimaze2.Map.from_string("\n".join(setup["rows"]))
        super().__init__(layout, slip, Rewards(goal, danger, step))
        self._paid: dict[Any, float] = dict(zip(self._states, setup["paid"], strict=True))
        self._queries = queries

    def get_reward(self, state: kuimaze2.State | None) -> float:
        return self._paid.get(state, self._rewards.normal)

    def get_next_states_and_probs(self, state: kuimaze2.State, action: int) -> list[Any]:
        return self._queries.ask(super().get_next_states_and_probs, state, action)


class MDPMaze(ByReference, kuimaze.MDPMaze):
    """The old package's model."""

    def __init__(self, setup: dict[str, Any], queries: Queries) -> None:
        pixels = [[_OLD_COLOURS[symbol] for symbol in row] for row in setup["rows"]]
        rewards = [[setup["rewards"]["step"]] * len(row) for row in pixels]
        for (row, column), reward in zip(setup["cells"], setup["paid"], strict=True):
            rewards[row][column] = reward
        probs = [setup["slip"][way] for way in ("forward", "left", "right", "backward")]
        super().__init__(pixels, probs=probs, node_rewards=rewards)
        self._queries = queries

    def get_next_states_and_probs(self, state: Any, action: Any) -> list[Any]:
        return self._queries.ask(super().get_next_states_and_probs, _coordinates(state), action)

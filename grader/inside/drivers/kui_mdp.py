"""Drives value or policy iteration, one a run, as an agent class or as a function."""

import gc
from enum import Enum
from types import ModuleType
from typing import Any

import kuimaze
import kuimaze2
from kuimaze2.mdp import Rewards

from grader.inside.analysis import without_collecting
from grader.inside.crash import MissingEntry
from grader.inside.drivers import kui_cells
from grader.inside.pickling import ByReference
from grader.inside.stepper import Stepper

PACKAGES = kui_cells.PACKAGES

_IMMUTABLE = tuple, kuimaze2.State, int, Enum
_MOST_NOTED = 100_000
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
        with without_collecting():
            env = MDPProblem(setup, queries)
            gc.freeze()
        keys = env.get_states()
        policy = agent(env, setup["gamma"], setup["epsilon"]).find_policy()
    else:
        raise MissingEntry
    return kui_cells.read_policy(policy, keys) | {"queries": queries.summary()}


class Queries:
    """How often the transitions were asked for, and a digest of the questions in their order."""

    def __init__(self) -> None:
        self._count = self._digest = 0

    def summary(self) -> list[int] | None:
        return [self._count, self._digest] if self._count < _MOST_NOTED else None

    def note_those_to(self, model: type["_Remembering"]) -> None:
        """On a large maze a planner asks millions of times, so the noting ends after a while.

        The class is changed because its methods are called sooner than an instance's functions.
        """
        answer = model.get_next_states_and_probs

        def get_next_states_and_probs(env: _Remembering, state: Any, action: Any) -> Any:
            self._count += 1
            if self._count == _MOST_NOTED:
                model.get_next_states_and_probs = answer  # type: ignore[method-assign]
            elif isinstance(state, _IMMUTABLE) and isinstance(action, _IMMUTABLE):
                self._digest = hash((self._digest, state, action))
            return answer(env, state, action)

        model.get_next_states_and_probs = get_next_states_and_probs  # type: ignore[assignment, method-assign]


class _Remembering(ByReference):
    """Works each state's answers out once: a planner asks the same in every sweep."""

    get_actions: Any
    _answers: dict[Any, Any]

    def get_next_states_and_probs(self, state: Any, action: Any) -> Any:
        try:
            return self._answers[state][action].copy()
        except (LookupError, TypeError):
            pass
        return self._worked_out(state, action)

    def _worked_out(self, state: Any, action: Any) -> Any:
        work_out = super().get_next_states_and_probs  # type: ignore[misc]
        if isinstance(state, _IMMUTABLE) and state not in self._answers:
            self._answers[state] = {one: work_out(state, one) for one in self.get_actions(None)}
        return work_out(state, action)


class MDPProblem(_Remembering, kuimaze2.MDPProblem):
    """The course's model, in which any cell may have a reward of its own."""

    def __init__(self, setup: dict[str, Any], queries: Queries) -> None:
        slip = setup["slip"] if setup["slip"]["forward"] < 1 else None
        step, goal, danger = (setup["rewards"][kind] for kind in ("step", "goal", "danger"))
        layout = kuimaze2.Map.from_string("\n".join(setup["rows"]))
        super().__init__(layout, slip, Rewards(goal, danger, step))
        self._paid: dict[Any, float] = dict(zip(self._states, setup["paid"], strict=True))
        self._answers = self._all_answers()
        for state, outcomes in self._answers.items():
            object.__setattr__(state, "_outcomes", outcomes)
            object.__setattr__(state, "_reward", self._paid[state])
        queries.note_those_to(MDPProblem)

    def get_reward(self, state: Any) -> Any:
        try:
            return state._reward
        except AttributeError:  # The planner has made this state itself.
            return self._paid.get(state, self._rewards.normal)

    def get_next_states_and_probs(self, state: Any, action: Any) -> Any:
        try:
            return state._outcomes[action].copy()
        except (AttributeError, LookupError, TypeError):
            return _Remembering.get_next_states_and_probs(self, state, action)

    def _all_answers(self) -> dict[Any, Any]:
        """What `get_next_states_and_probs` gives, in a third of the time that asking it takes."""
        slips = [self._actions_model.get_actions_probs(action) for action in kuimaze2.Action]
        ways = [[(int(move), chance) for move, chance in slip.items()] for slip in slips]
        return {
            state: [[(reached[move], chance) for move, chance in way] for way in ways]
            for state, reached in zip(
                self._states, map(self._successors, self._states), strict=True
            )
        }


class MDPMaze(_Remembering, kuimaze.MDPMaze):
    """The old package's model."""

    def __init__(self, setup: dict[str, Any], queries: Queries) -> None:
        pixels = [[_OLD_COLOURS[symbol] for symbol in row] for row in setup["rows"]]
        rewards = [[setup["rewards"]["step"]] * len(row) for row in pixels]
        for (row, column), reward in zip(setup["cells"], setup["paid"], strict=True):
            rewards[row][column] = reward
        probs = [setup["slip"][way] for way in ("forward", "left", "right", "backward")]
        super().__init__(pixels, probs=probs, node_rewards=rewards)
        self._answers = {}
        queries.note_those_to(MDPMaze)

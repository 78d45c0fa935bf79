"""What an adapter passes to a planner: its model, its limits, and values or a policy."""

import ast
from collections.abc import Sequence
from typing import Any

from grader.authoring.inference import environments
from grader.authoring.inference.arguments import TABLES, USUAL, Arguments
from grader.authoring.inference.code import UNKNOWN, is_number

_PARAMETERS = {"gamma": "gamma", "tolerance": "tolerance", "epsilon": "tolerance"}
_COUNTS = ("iterations", "max_steps", "episodes", "n")
_POLICY_FUNCTIONS = ("lambda s: policy[s]", "lambda s: policy_matrix[s]")


class PlannerArguments(Arguments):
    needed = ("model", "gamma", "tolerance", "iterations", "n_states", "n_actions")

    def _new_environment(self, holders: set[str]) -> str:
        return environments.for_a_planner(self.draft, self.choices, holders)

    def _for_role(self, kind: str | None, name: str, value: Any) -> str | None:
        if use := environments.called_as(self._subject, name):
            queries = (
                _POLICY_FUNCTIONS if kind == "policy" else environments.stand_ins(self.draft, use)
            )
            return self.choices.of(f"the form of {name}", queries) if queries else None
        if kind in _PARAMETERS:
            self.given[name] = self.parameter(_PARAMETERS[kind], value)
            return self.given[name]
        if kind in _COUNTS:
            may_stop = {"tolerance", "epsilon"} & self._roles_of_parameters or any(
                isinstance(node, ast.Break | ast.While) for node in self._subject.nodes
            )
            is_long = is_number(value) and value > USUAL["sweeps"][1]
            is_exact = not (may_stop or is_long or self.draft.algorithm == "policy-iteration")
            limit = self.choices.of(name, ["sweeps", "max_sweeps"] if is_exact else ["max_sweeps"])
            return self.parameter(limit, value if limit == "max_sweeps" else UNKNOWN)
        if kind == "values" and self.draft.algorithm in ("policy-improvement", "bellman-backup"):
            return "values"
        policies = ["policy", "policy_matrix"]
        options: dict[str | None, Sequence[str]] = {
            **environments.model_parts(self._subject),
            "policy": policies[::-1] if self._subject.most_indices("policy") == 2 else policies,
            "values": ["np.zeros(n_states)", "dict.fromkeys(states, 0.0)"],
            "table": TABLES,
        }
        if kind not in options:
            return None
        chosen = self.choices.of(f"the form of {name}", options[kind])
        if kind in ("values", "table"):
            return self._made(name, "v" if kind == "values" else "q", chosen)
        return chosen

"""What an adapter passes to a learner: its rates, its table and its policy."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any

from grader.authoring.inference import environments
from grader.authoring.inference.arguments import TABLES, Arguments
from grader.authoring.inference.code import is_number
from grader.authoring.inference.roles import role
from grader.authoring.inference.syntax import Parameter, calls, parameters, walk

_PARAMETERS = {"iterations": "episodes", "lambda": "lam"} | {
    name: name for name in ("episodes", "steps", "max_steps", "alpha", "gamma", "epsilon", "n")
}
_BY_COORDINATES = "np.max(states, axis=0).astype(int) + 1"
_TABLE_BY_COORDINATES = f"np.zeros([*{_BY_COORDINATES}, n_actions])"
_ACTION_BY_STATE = "[policy(s) for s in states]"


class LearnerArguments(Arguments):
    needed = ("episodes", "gamma", "alpha", "epsilon", "n_states", "n_actions")

    def _new_environment(self, holders: set[str]) -> str:
        return environments.for_a_learner(self.draft, self.choices, holders)

    def _for_role(self, kind: str | None, name: str, value: Any) -> str | None:
        kind = self._what_it_counts(kind, name)
        if rate := self._rate_from_calling(name):
            self.given[name] = self.parameter(rate)
            self.draft.notes.append(f"`{name}` gives a constant {rate}.")
            return f"lambda *arguments: {rate}"
        if kind in _PARAMETERS:
            self.given[name] = self.parameter(_PARAMETERS[kind], value)
            return self.given[name]
        match kind:
            case "floor" | "decay":
                return self._own(
                    name, value if is_number(value) else 0.05 if kind == "floor" else 0.99
                )
            case "initial_value" if is_number(value):
                self.draft.keys["initial_value"] = float(value)
                return self._own(name, value)
            case "planning_steps" if self.draft.algorithm == "dyna-q":
                return self.parameter(kind, value)
            case "planning_steps":
                self.draft.notes.append(
                    f"`{name}` is 0, so planning is not graded. With more, the solution does not "
                    "pass as dyna-q."
                )
                return "0"
            case "table" | "values":
                return self._table(name)
            case "policy" if not isinstance(value, str):
                return self._policy(name)
            case "generator":
                return self.choices.of(name, ["np.random.default_rng()", "np.random.RandomState()"])
        return None

    def _what_it_counts(self, kind: str | None, name: str) -> str | None:
        """A name such as `num_steps` or `n` leaves that open. Any other role stays as it is."""
        has_episodes = "episodes" in self._roles_of_parameters
        if kind == "iterations" and has_episodes:
            kind = "max_steps"
        may_be_n = "step" in self.draft.algorithm and "n" not in self._subject.roles
        if kind == "max_steps" and may_be_n and "max" not in name:
            kind = self.choices.of(f"the role of {name}", ["n", kind])
        if kind == "n" and self.draft.algorithm == "dyna-q":
            return "planning_steps"
        if kind not in ("steps", "max_steps"):
            return kind
        if has_episodes or self._subject.family != "loop":
            return "max_steps"
        is_a_total = kind == "steps" or self._resets_within(name)
        kinds = ["steps", "max_steps"] if is_a_total else ["max_steps", "steps"]
        return self.choices.of(f"what {name} counts", kinds)

    def _rate_from_calling(self, name: str) -> str | None:
        """The rate that a function such as `epsilon_fn` gives."""
        kind = role(re.sub(r"^get_|_?(fn|func\w*|sched\w*)$", "", name))
        is_a_rate = kind in ("alpha", "epsilon") and environments.called_as(self._subject, name)
        return kind if is_a_rate else None

    def _resets_within(self, count: str) -> bool:
        """Whether the loop over this count goes on past the end of an episode."""
        loops = (one for one in self._subject.nodes if isinstance(one, ast.For))
        own = [one for one in loops if count in ast.unparse(one.iter)]
        return calls(walk(own), "reset")

    def _table(self, name: str) -> str:
        if self.draft.evaluates:
            size = "n_states" if self.draft.world.has_numbers else _BY_COORDINATES
            options: Sequence[str] = [f"np.zeros({size})", "defaultdict(float)"]
        else:
            options = (
                TABLES if self.draft.world.has_numbers else (_TABLE_BY_COORDINATES, *TABLES[1:])
            )
        form = self.choices.of("the form of the table", options)
        if not (pair := self._subject.two_tables):
            return self._made(name, "v" if self.draft.evaluates else "q", form)
        both = [self._made(*one, form) for one in zip(pair, ("q", "q2"), strict=True)]
        return self.tables.get(name) or " + ".join(both)

    def _policy(self, name: str) -> str | None:
        """The one to evaluate. For control, one that a class or function of the solution makes."""
        if self.draft.evaluates:
            methods = [use.name for use in self._attributes(name) if use.arguments == 1]
            if methods:
                return f"SimpleNamespace({methods[0]}=policy)"
            forms = ["policy", "lambda s: np.eye(n_actions)[policy(s)]"]
            if not environments.called_as(self._subject, name):
                self.draft.parameters["epsilon"] = 0  # A list holds one action for each state.
                forms = [_ACTION_BY_STATE, f"np.eye(n_actions)[{_ACTION_BY_STATE}]"]
            return self.choices.of(f"the form of {name}", forms)
        if not (makers := list(self._policy_makers())):
            return None
        maker, wanted = self.choices.of(f"what makes {name}", makers)
        self.draft.hooks += self._code.called_by(ast.Name(maker, ast.Load()), None)
        if any(role(one.name, {"state": "s|state|obs|observation"}) for one in wanted):
            return f"student.{maker}"
        return self.call(f"student.{maker}", wanted)

    def _policy_makers(self) -> Iterator[tuple[str, list[Parameter]]]:
        for one in reversed(self._code.definitions):
            if isinstance(one, ast.ClassDef):
                wanted, needed = self._code.constructor_parameters(one), {"epsilon"}
            else:
                wanted, needed = parameters(one), {"table", "epsilon"}
            kinds = {role(parameter.name) for parameter in wanted}
            if needed <= kinds and not kinds & {"alpha", "policy", "episodes"}:
                yield one.name, wanted

"""What an adapter passes for each parameter of the solution, and the part's values for them."""

import ast
import json
import keyword
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from grader.authoring.inference import bundles, environments
from grader.authoring.inference.code import UNKNOWN, is_number
from grader.authoring.inference.draft import RESERVED, Choices, Draft, as_code
from grader.authoring.inference.roles import role, snake_case
from grader.authoring.inference.syntax import Parameter, looked_up, steps_a_world, walk
from grader.authoring.inference.usage import role_by_use
from grader.inside.effects import callee

USUAL: dict[str, tuple[float, float, float]] = {
    # The least and the most that is taken over from the solution, and the value otherwise.
    "episodes": (100, 1000, 500),
    "steps": (1000, 20_000, 10_000),
    "max_steps": (50, 200, 100),
    "alpha": (0.05, 0.9, 0.2),
    "gamma": (0.5, 1, 0.9),
    "epsilon": (0.05, 1, 0.2),
    "lam": (0.1, 0.95, 0.8),
    "n": (2, 8, 3),
    "tolerance": (1e-12, 1e-3, 1e-6),
    "max_sweeps": (1000, 2000, 1000),
    "sweeps": (2, 100, 10),
    "planning_steps": (1, 20, 5),
}
_SET_AS_GLOBALS = """
    episodes iterations steps max_steps alpha gamma epsilon lambda n floor decay tolerance
    env model settings n_states n_actions states actions table transitions rewards
""".split()
_WITHOUT_A_DEFAULT = {"seed": "0", "quiet": "False", "exploring": "True"}
TABLES = (
    "np.zeros((n_states, n_actions))",
    "defaultdict(lambda: np.zeros(n_actions))",
    "defaultdict(float)",
    "defaultdict(lambda: defaultdict(float))",
)
_OMIT, _AS_PASSED, _GAP = "omit", "as the solution passes it", "gap"


class Arguments(ABC):
    needed: tuple[str, ...]
    """The roles that a parameter may have if its name says nothing."""

    def __init__(self, draft: Draft, choices: Choices) -> None:
        self.draft, self.choices = draft, choices
        self._subject, self._code = draft.subject, draft.subject.code
        self.given: dict[str, str] = {}
        """For each name of the solution's that is set, the parameter of the part that it gets."""
        self.tables: dict[str, str] = {}
        """The adapter's variable for each table that it makes, by the solution's name for it."""
        self._env = ""

    @abstractmethod
    def _new_environment(self, holders: set[str]) -> str:
        """Add the lines that make what the solution has under these names, and return its name."""

    @abstractmethod
    def _for_role(self, kind: str | None, name: str, value: Any) -> str | None:
        """What to pass for a role that only learners have, or only planners."""

    def set_globals(self) -> None:
        """Students' helpers often read a global `env`, even where the solution's do not."""
        names = self._code.globals_read(self._subject.reach)
        if "env" in self._code.index.variables and self._subject.family in ("loop", "planner"):
            names.append("env")
        for name in dict.fromkeys(names):
            known = self._code.value(ast.Name(name))
            kind = self._role(name) if is_number(known) or name in self._holders else role(name)
            if kind == "settings" and not bundles.read_by(self._subject).keys:
                continue
            if kind in _SET_AS_GLOBALS and (value := self._setting(kind, name, known)):
                self._replace(name, value)

    def replace_own_world(self) -> None:
        """Code that makes its own environment is given the grader's in its place."""
        for node in self._subject.nodes:
            match node:
                case ast.Assign([holder], ast.Call(maker)) if callee(holder) in self._holders:
                    made = self._code.named(callee(maker))
                    if callee(maker) == "make" or isinstance(made, ast.ClassDef):
                        env = self._environment(callee(holder))
                        self._replace(ast.unparse(maker), f"lambda *arguments, **options: {env}")

    def _replace(self, name: str, value: str) -> None:
        if name not in self.draft.replaced:
            self.draft.replaced.append(name)
            self.draft.body.append(f"student.{name} = {value}")

    def call(
        self,
        target: str,
        wanted: Sequence[Parameter],
        steps: Mapping[str, Sequence[str]] | None = None,
        by_keyword: bool = False,
    ) -> str:
        """`steps` has the options for each parameter that takes part of a step."""
        passed = []
        for one in wanted:
            if steps and one.name in steps:
                value = self.choices.of(f"{target}({one.name})", steps[one.name])
            else:
                value = self._argument(target.rpartition(".")[2], one)
            by_keyword |= value == _OMIT or one.by_keyword
            if value != _OMIT:
                passed.append(f"{one.name}={value}" if by_keyword else value)
        return f"{target}({', '.join(passed)})"

    def parameter(self, name: str, value: Any = UNKNOWN) -> str:
        """One of the algorithm's own, with the solution's value if that suits a quick grading."""
        least, most, usual = USUAL[name]
        suits = is_number(value) and least <= value <= most
        self.draft.parameters.setdefault(name, type(usual)(value) if suits else usual)
        return name

    def _role(self, name: str) -> str | None:
        return "env" if name in self._holders else role(name) or role_by_use(self._subject, name)

    @cached_property
    def _holders(self) -> set[str]:
        """The names through which the solution steps its environment."""
        steps = (one for one in self._subject.nodes if steps_a_world(one))
        funcs = (one.func for one in steps if isinstance(one, ast.Call))
        return {callee(one.value) for one in funcs if isinstance(one, ast.Attribute)}

    def _argument(self, called: str, one: Parameter) -> str:
        if self._subject.switch and one.name == self._subject.switch[0]:
            return json.dumps(self._subject.switch[1])
        value = self._code.given_to(called, one)
        kind = self._role(one.name)
        kind = "initial_value" if kind == "table" and is_number(value) else kind
        has_default = one.default is not None
        if kind in _WITHOUT_A_DEFAULT and not self._attributes(one.name):
            return _OMIT if has_default else _WITHOUT_A_DEFAULT[kind]
        is_optional = kind in ("table", "values", "policy", "generator") and has_default
        if is_optional and self.choices.of(f"whether to pass {one.name}", [True, False]):
            return _OMIT
        return self._setting(kind, one.name, value) or self._unknown(called, one, value)

    def _unknown(self, called: str, one: Parameter, value: Any) -> str:
        """A parameter whose name says nothing. Trial runs may show that it has a missing role."""
        passed = map(self._code.restated, self._code.passed_to(called, one))
        restated = next(filter(None, passed), "")
        if not _is_used(one):
            if one.default:
                return _OMIT
            if not restated:
                self.draft.notes.append(f"It never uses `{one.name}`, so students get None for it.")
                self.draft.rules.append(f"`{one.name}` is None in grading.")
            return restated or "None"
        options = [_OMIT] if one.default else [_AS_PASSED] if restated else []
        if self.choices.may_guess:
            named = self._subject.roles - {"episodes", "iterations"} | self._roles_of_parameters
            options += [k for k in self.needed if k not in named and k not in self.given.values()]
        chosen = self.choices.of(f"the parameter {one.name}", [*options, _GAP])
        if chosen == _GAP:
            return self.draft.gap(_free_name(one.name), f"what to pass as `{one.name}`")
        if chosen == _AS_PASSED:
            return self._own(one.name, value) if is_number(value) else restated
        return chosen if chosen == _OMIT else str(self._setting(chosen, one.name, value))

    @cached_property
    def _roles_of_parameters(self) -> set[str | None]:
        return {self._role(one.name) for one in self._subject.parameters}

    def _setting(self, kind: str | None, name: str, value: Any) -> str | None:
        """None if the role does not settle what to pass."""
        if kind in ("env", "model"):
            return self._environment(name)
        if kind in ("n_states", "n_actions"):
            self.given[name] = kind
            return kind
        if kind in ("rows", "columns", "first_state"):
            return environments.PLAIN[kind]
        if kind == "agent" and self._subject.owner:
            return "agent"
        if kind == "settings":
            return self._bundle
        if kind in ("states", "actions", "state_space", "action_space"):
            return self._space(kind, name)
        return self._for_role(kind, name, value)

    def _own(self, name: str, value: Any) -> str:
        self.given[name] = own = _free_name(name)
        self.draft.parameters.setdefault(own, value)
        return own

    def _environment(self, name: str) -> str:
        self._env = self._env or self._new_environment({name, *self._holders})
        return self._env

    @cached_property
    def _bundle(self) -> str:
        """A dict or an object of settings. Those that the solution ignores keep their values."""
        bundle = bundles.read_by(self._subject)
        values = {key: self._entry(key, bundle) for key in bundle.keys}
        values |= {key: repr(one) for key, one in bundle.others.items() if one is not UNKNOWN}
        if lacking := [key for key in bundle.others if key not in values]:
            self.draft.notes.append(f"Students are not given the settings {as_code(lacking)}.")
            self.draft.rules.append(f"Do not use the settings {as_code(lacking)}.")
        listed = ", ".join(f"{key}={value}" for key, value in values.items() if value)
        maker = "dict" if bundle.is_a_dict else "SimpleNamespace"
        self.draft.body.append(f"settings = {maker}({listed})")
        return "settings"

    def _entry(self, key: str, bundle: bundles.Bundle) -> str | None:
        kind, value = self._role(key), self._code.entry(key)
        if kind == "settings":
            return None
        known = _WITHOUT_A_DEFAULT.get(kind or "") or self._setting(kind, key, value)
        if known or value is not UNKNOWN:
            return known or repr(value)
        if key in bundle.optional:
            return None
        return self.draft.gap(_free_name(key), f"what the setting `{key}` is")

    def _space(self, kind: str, name: str) -> str:
        noun = "actions" if "action" in kind else "states"
        if environments.called_as(self._subject, name) and noun == "actions":
            return "legal_actions" if self._subject.family == "update" else "actions"
        # Any one state may be terminal, and so have no actions.
        listed = "states" if noun == "states" else "max(map(actions, states), key=len)"
        space = f"{self._env or 'env'}.{'action' if noun == 'actions' else 'observation'}_space"
        options = [space, f"n_{noun}", listed] if "space" in kind else [listed, f"n_{noun}"]
        return self.choices.of(f"the form of {name}", options)

    def _made(self, name: str, variable: str, value: str) -> str:
        if name not in self.tables:
            if variable not in self.tables.values():
                self.draft.body.append(f"{variable} = {value}")
            self.tables[name] = variable
        return self.tables[name]

    def _attributes(self, name: str) -> list[environments.Use]:
        of_any_env = environments.uses(self._subject, ())
        return [use for use in environments.uses(self._subject, [name]) if use not in of_any_env]


def _free_name(name: str) -> str:
    plain = snake_case(name).strip("_")
    return f"own_{plain}" if plain in RESERVED | USUAL.keys() or keyword.iskeyword(plain) else plain


def _is_used(one: Parameter) -> bool:
    nodes = list(walk(one.function.body))
    keys = (entry[1] for entry in map(looked_up, nodes) if entry)
    return one.name in {*keys, *(node.id for node in nodes if isinstance(node, ast.Name))}

"""What an adapter passes for each parameter of the solution, and the part's values for them."""

import ast
import keyword
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from grader.authoring.inference import environments
from grader.authoring.inference.code import UNKNOWN, Parameter, is_number, parameters
from grader.authoring.inference.draft import RESERVED, Choices, Draft
from grader.authoring.inference.roles import role, snake_case
from grader.authoring.inference.subjects import steps_a_world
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
_OF_A_LEARNER = {"iterations": "episodes", "lambda": "lam"} | {
    name: name for name in ("episodes", "steps", "max_steps", "alpha", "gamma", "epsilon", "n")
}
_OF_A_PLANNER = {"gamma": "gamma", "tolerance": "tolerance", "epsilon": "tolerance"}
_COUNTS = ("iterations", "max_steps", "episodes", "n")
_SET_AS_GLOBALS = {*_OF_A_LEARNER, *"env model floor decay n_states n_actions table".split()}
_SET_AS_GLOBALS |= {"tolerance", "transitions", "rewards", "states", "actions"}
_WITHOUT_A_DEFAULT = {"seed": "0", "quiet": "False", "exploring": "True"}
_TABLES = (
    "np.zeros((n_states, n_actions))",
    "defaultdict(lambda: np.zeros(n_actions))",
    "defaultdict(float)",
    "defaultdict(lambda: defaultdict(float))",
)
_BY_COORDINATES = "np.max(states, axis=0).astype(int) + 1"
_TABLE_BY_COORDINATES = f"np.zeros([*{_BY_COORDINATES}, n_actions])"
_ACTION_BY_STATE = "[policy(s) for s in states]"
_OMIT, _GAP = "omit", "gap"


class Arguments:
    def __init__(self, draft: Draft, choices: Choices) -> None:
        self.draft, self.choices = draft, choices
        self._subject, self._code = draft.subject, draft.subject.code
        self._plans = self._subject.family == "planner"
        self.given: dict[str, str] = {}
        """For each name of the solution's that is set, the parameter of the part that it gets."""
        self.tables: dict[str, str] = {}
        """The adapter's variable for each table that it makes, by the solution's name for it."""
        self.env = "env" if self._subject.family in ("update", "callback") else ""
        self.student = "student"

    def set_globals(self) -> None:
        """Students' helpers often read a global `env`, even where the solution's do not."""
        names = self._code.globals_read(self._subject.reach)
        has_env = "env" in self._code.index.variables and self._subject.family in (
            "loop",
            "planner",
        )
        for name in dict.fromkeys(names + ["env"] * has_env):
            known = self._code.value(ast.Name(name))
            kind = self._role(name) if is_number(known) or name in self._holders else role(name)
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
            self.draft.body.append(f"{self.student}.{name} = {value}")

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
        value = self._code.given_to(called, one)
        kind = self._role(one.name)
        kind = "initial_value" if kind == "table" and is_number(value) else kind
        has_default = one.default is not None
        if kind in _WITHOUT_A_DEFAULT and not self._is_used_as_an_object(one.name):
            return _OMIT if has_default else _WITHOUT_A_DEFAULT[kind]
        is_optional = kind in ("table", "values", "policy", "generator") and has_default
        if is_optional and self.choices.of(f"whether to pass {one.name}", [True, False]):
            return _OMIT
        return self._setting(kind, one.name, value) or self._unknown(one, value)

    def _unknown(self, one: Parameter, value: Any) -> str:
        """A parameter whose name says nothing. Trial runs may show that it has a missing role."""
        uses = (node for node in ast.walk(one.function) if isinstance(node, ast.Name))
        if not any(node.id == one.name for node in uses):
            self.draft.notes += [f"It never uses `{one.name}`."] * (one.default is None)
            return _OMIT if one.default else "None"
        options = [_OMIT] if one.default else ["own"] if value is not UNKNOWN else []
        if self.choices.may_guess:
            needed = ("model", "gamma", "tolerance", "iterations", "n_states", "n_actions")
            if not self._plans:
                needed = ("episodes", "gamma", "alpha", "epsilon", "n_states", "n_actions")
            named = self._subject.roles - {"episodes", "iterations"} | self._roles_of_parameters
            options += [k for k in needed if k not in named and k not in self.given.values()]
        chosen = self.choices.of(f"the parameter {one.name}", [*options, _GAP])
        if chosen == _GAP:
            return self.draft.gap(_free_name(one.name), f"what to pass as `{one.name}`")
        if chosen == "own":
            return self._own(one.name, value) if is_number(value) else repr(value)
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
            return self._bundle()
        if kind in ("states", "actions", "state_space", "action_space"):
            return self._space(kind, name)
        return (self._of_a_planner if self._plans else self._of_a_learner)(kind, name, value)

    def _of_a_learner(self, kind: str | None, name: str, value: Any) -> str | None:
        if kind == "iterations" and "episodes" in self._roles_of_parameters:
            kind = "max_steps"
        if (
            kind == "max_steps"
            and "step" in self.draft.algorithm
            and "n" not in self._subject.roles
        ):
            kind = self.choices.of(
                f"the role of {name}", ["n", kind] if "max" not in name else [kind]
            )
        if kind == "n" and self.draft.algorithm == "dyna-q":
            kind = "planning_steps"
        is_told = "episodes" in self._roles_of_parameters or self._subject.family != "loop"
        if kind in ("steps", "max_steps"):
            kinds = ["max_steps"] if is_told else [kind, *{"steps", "max_steps"} - {kind}]
            kind = self.choices.of(f"what {name} counts", kinds)
        if kind in _OF_A_LEARNER:
            self.given[name] = self.parameter(_OF_A_LEARNER[kind], value)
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

    def _of_a_planner(self, kind: str | None, name: str, value: Any) -> str | None:
        if kind in _OF_A_PLANNER:
            self.given[name] = self.parameter(_OF_A_PLANNER[kind], value)
            return self.given[name]
        if kind in _COUNTS:
            may_stop = {"tolerance", "epsilon"} & self._roles_of_parameters or any(
                isinstance(node, ast.Break | ast.While) for node in self._subject.nodes
            )
            is_long = is_number(value) and value > USUAL["sweeps"][1]
            is_exact = not (may_stop or is_long or self.draft.algorithm == "policy-iteration")
            limit = self.choices.of(name, ["sweeps", "max_sweeps"][not is_exact :])
            return self.parameter(limit, value if limit == "max_sweeps" else UNKNOWN)
        if kind == "values" and self.draft.algorithm in ("policy-improvement", "bellman-backup"):
            return "values"
        options: dict[str | None, Sequence[str]] = {
            "transitions": environments.transitions(self._subject),
            "rewards": environments.REWARDS,
            "terminals": ["terminals"],
            "policy": ["policy", "policy_matrix"],
            "values": ["np.zeros(n_states)", "dict.fromkeys(states, 0.0)"],
            "table": _TABLES,
        }
        if kind not in options:
            return None
        chosen = self.choices.of(f"the form of {name}", options[kind])
        return (
            self._made(name, "v" if kind == "values" else "q", chosen)
            if kind in ("values", "table")
            else chosen
        )

    def _own(self, name: str, value: Any) -> str:
        self.given[name] = own = _free_name(name)
        self.draft.parameters.setdefault(own, value)
        return own

    def _environment(self, name: str) -> str:
        if not self.env:
            make = environments.for_a_planner if self._plans else environments.for_a_learner
            self.env = make(self.draft, self.choices, {name, *self._holders})
        return self.env

    def _space(self, kind: str, name: str) -> str:
        noun = "actions" if "action" in kind else "states"
        if environments.is_called(self._subject, name) and noun == "actions":
            return "legal_actions" if self._subject.family == "update" else "actions"
        listed = "states" if noun == "states" else "actions(states[0])"
        space = f"{self.env or 'env'}.{'action' if noun == 'actions' else 'observation'}_space"
        options = [space, f"n_{noun}", listed] if "space" in kind else [listed, f"n_{noun}"]
        return self.choices.of(f"the form of {name}", options)

    def _table(self, name: str) -> str:
        if self.draft.evaluates:
            size = "n_states" if self.draft.world.has_numbers else _BY_COORDINATES
            options: Sequence[str] = [f"np.zeros({size})", "defaultdict(float)"]
        else:
            options = (
                _TABLES if self.draft.world.has_numbers else (_TABLE_BY_COORDINATES, *_TABLES[1:])
            )
        form = self.choices.of("the form of the table", options)
        if not (pair := self._subject.two_tables):
            return self._made(name, "v" if self.draft.evaluates else "q", form)
        both = [self._made(*one, form) for one in zip(pair, ("q", "q2"), strict=True)]
        return self.tables.get(name) or " + ".join(both)

    def _made(self, name: str, variable: str, value: str) -> str:
        if name not in self.tables:
            if variable not in self.tables.values():
                self.draft.body.append(f"{variable} = {value}")
            self.tables[name] = variable
        return self.tables[name]

    def _policy(self, name: str) -> str | None:
        """The one to evaluate. For control, one that a class or function of the solution makes."""
        if self.draft.evaluates:
            methods = [use.name for use in self._attributes(name) if use.arguments == 1]
            if methods:
                return f"SimpleNamespace({methods[0]}=policy)"
            forms = ["policy", "lambda s: np.eye(n_actions)[policy(s)]"]
            if not environments.is_called(self._subject, name):
                forms = [_ACTION_BY_STATE, f"np.eye(n_actions)[{_ACTION_BY_STATE}]"]
            return self.choices.of(f"the form of {name}", forms)
        if not (makers := list(self._policy_makers())):
            return None
        maker, wanted = self.choices.of(f"what makes {name}", makers)
        self.draft.hooks += self._code.called_by(ast.Name(maker, ast.Load()), None)
        if any(role(one.name, {"state": "s|state|obs|observation"}) for one in wanted):
            return f"{self.student}.{maker}"
        return self.call(f"{self.student}.{maker}", wanted)

    def _policy_makers(self) -> Iterator[tuple[str, list[Parameter]]]:
        for one in reversed(self._code.definitions):
            is_class = isinstance(one, ast.ClassDef)
            wanted = self._code.constructor_parameters(one) if is_class else parameters(one)  # type: ignore[arg-type]
            kinds = {role(parameter.name) for parameter in wanted}
            needed = {"epsilon"} if is_class else {"table", "epsilon"}
            if needed <= kinds and not kinds & {"alpha", "policy", "episodes"}:
                yield one.name, wanted

    def _bundle(self) -> str:
        """A dict, or an object, with an entry for each key that the solution reads from it."""
        entries, is_a_dict = {}, False
        for node in self._subject.nodes:
            match node:
                case ast.Subscript(holder, ast.Constant(str(key))) if _is_a_bundle(holder):
                    entries[key], is_a_dict = False, True
                case ast.Call(ast.Attribute(holder, "get"), [ast.Constant(str(key)), *_]):
                    if _is_a_bundle(holder):
                        entries[key], is_a_dict = True, True
                case ast.Attribute(holder, key) if _is_a_bundle(holder) and key != "get":
                    entries[key] = False
        values = {key: self._entry(key, is_optional) for key, is_optional in entries.items()}
        listed = ", ".join(f"{key}={value}" for key, value in values.items() if value)
        self.draft.body.append(f"settings = {'dict' if is_a_dict else 'SimpleNamespace'}({listed})")
        return "settings"

    def _entry(self, key: str, is_optional: bool) -> str | None:
        kind, value = role(key), self._code.entry(key)
        if not key.isidentifier() or keyword.iskeyword(key) or kind == "settings":
            return None
        known = _WITHOUT_A_DEFAULT.get(kind or "") or self._setting(kind, key, value)
        if known or is_optional:
            return known
        if value is UNKNOWN:
            return self.draft.gap(_free_name(key), f"what the setting `{key}` is")
        return repr(value)

    def _attributes(self, name: str) -> list[environments.Use]:
        of_any_env = environments.uses(self._subject, ())
        return [use for use in environments.uses(self._subject, [name]) if use not in of_any_env]

    def _is_used_as_an_object(self, name: str) -> bool:
        return bool(self._attributes(name))


def _is_a_bundle(node: ast.expr) -> bool:
    return role(callee(node)) == "settings" and callee(node) != "info"


def _free_name(name: str) -> str:
    plain = snake_case(name).strip("_")
    return f"own_{plain}" if plain in RESERVED | USUAL.keys() or keyword.iskeyword(plain) else plain

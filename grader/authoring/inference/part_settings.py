"""A part's parameters, schedules and starting value, where the adapter's call leaves them open."""

import ast
import re
from collections.abc import Iterator

from grader.assignment.loading import FILE
from grader.authoring.inference.arguments import Arguments
from grader.authoring.inference.code import is_number
from grader.authoring.inference.draft import Draft
from grader.authoring.inference.formulas import Unreadable
from grader.authoring.inference.rates import Rates
from grader.authoring.inference.roles import STEP, role
from grader.authoring.inference.subjects import Subject
from grader.inside.effects import callee
from grader.replay.schedules import COUNTERS, FREE, Schedule

EPSILON = "how epsilon changes"
_DECAYS = (0.99, 0.995, 0.998, 0.999, 0.9995, 0.9999, 0.01, 0.005, 0.002, 0.001, 1e-4, 100, 1000)
_STEPS_AN_EPISODE = 10


def settle_planner(arguments: Arguments, rates: Rates) -> None:
    draft = arguments.draft
    if "gamma" not in draft.parameters:
        if "gamma" in "\n".join(draft.body):  # It is an attribute of the model.
            arguments.parameter("gamma")
        else:
            _settle_constant(arguments, rates, "gamma")
    if draft.parameters.get("gamma") == 1 and "gamma" in draft.asks_for:
        draft.parameters["gamma"] = 0.9  # With 1, a policy that never ends has no finite value.
    if not {"tolerance", "sweeps"} & draft.parameters.keys():
        tolerance = arguments.choices.of("the tolerance", [None, *_thresholds(draft.subject)])
        draft.parameters |= {"tolerance": tolerance} if tolerance else {}
    if "sweeps" in draft.parameters:
        in_place = arguments.choices.of("whether sweeps are in place", [False, True])
        draft.keys["variants"] = {"in_place": in_place}
        kind = "in place" if in_place else "from the previous sweep's values"
        draft.notes.append(f"Students must make exactly `sweeps` sweeps, each {kind}.")
        draft.rules.append(f"Make exactly the number of sweeps that you are given, each {kind}.")


def _thresholds(subject: Subject) -> list[float]:
    """Those that are written into it, and are looser than the grader's own."""
    tests = (one for one in subject.nodes if isinstance(one, ast.Compare))
    values = (subject.code.value(side) for test in tests for side in test.comparators)
    return [one for one in values if is_number(one) and 0.001 < one <= 0.1]


def settle_learner(arguments: Arguments, rates: Rates) -> None:
    draft = arguments.draft
    if not {"episodes", "steps"} & draft.parameters.keys():
        _settle_constant(arguments, rates, "episodes")
    _settle_constant(arguments, rates, "gamma")
    if draft.parameters["gamma"] == 1 and "gamma" not in draft.asks_for:
        draft.notes.append("It is given no discount, and uses none.")
    _settle_alpha(arguments, rates)
    if not draft.evaluates:
        _settle_epsilon(arguments, rates)
    if "n-step" in draft.algorithm:
        _settle_constant(arguments, rates, "n")
    if draft.algorithm == "sarsa-lambda" and "lam" not in draft.parameters:
        _settle_constant(arguments, rates, "lambda", "lam")
    if "initial_value" not in draft.keys:
        start = arguments.choices.of("the initial value", _initial_values(draft.subject))
        draft.keys |= {"initial_value": start} if start else {}
    _settle_truncation(arguments)
    _fit_decays(draft)


def _settle_truncation(arguments: Arguments) -> None:
    """Many courses treat an episode that is cut off as one that has ended."""
    draft = arguments.draft
    can_tell = draft.subject.family == "loop" and "old_env" not in draft.asks_for
    if not can_tell or draft.algorithm == "monte-carlo":
        return
    if arguments.choices.of("whether a cut-off may count as the end", [False, True]):
        draft.keys["variants"] = {"truncation": "either"}
        draft.notes.append(
            "It uses 0 for the next state's value when an episode is only cut off. The textbook "
            "keeps that value, so both ways earn full marks."
        )
    else:
        draft.rules.append("If an episode is only truncated, the next state keeps its value.")


def _settle_constant(arguments: Arguments, rates: Rates, kind: str, name: str = "") -> None:
    """A parameter that the adapter cannot pass has the value that is written in the solution."""
    draft, name = arguments.draft, name or kind
    if name in draft.parameters:
        return
    try:
        formula = rates.formula(kind)
    except Unreadable:
        formula = ""
    value = _number(formula) if formula else 1.0 if formula is None and kind == "gamma" else None
    options = [value] if value is not None else []
    if arguments.choices.may_guess and not formula:
        written = (one.value for one in draft.subject.nodes if isinstance(one, ast.Constant))
        is_a_count = name in ("episodes", "n")
        options += [v for v in written if is_number(v) and (v > 1 if is_a_count else 0 < v < 1)]
    if options:
        draft.parameters[name] = arguments.choices.of(
            f"the value of {name}", dict.fromkeys(options)
        )
    else:
        draft.gaps.append(f"what the value of `{name}` is, under `parameters` in {FILE}")
        arguments.parameter(name)


def _settle_alpha(arguments: Arguments, rates: Rates) -> None:
    draft = arguments.draft
    try:
        formula = rates.formula("alpha")
    except Unreadable:
        draft.gaps.append(f"how alpha changes, under `schedules` in {FILE}")
        arguments.parameter("alpha")
        return
    if formula is None and "alpha" not in draft.parameters and draft.algorithm != "monte-carlo":
        counting = (one for one in (*rates.written_alphas(), "1 / visits") if "visits" in one)
        if chosen := arguments.choices.of(
            "how alpha follows visits", [*dict.fromkeys(counting), ""]
        ):
            draft.schedules["alpha"] = chosen
        else:
            _settle_constant(arguments, rates, "alpha")
    elif formula and _number(formula) is not None:
        draft.parameters["alpha"] = _number(formula)
    elif formula and formula != "alpha":
        counts = [formula, formula.replace("visits", "(visits - 1)")]
        draft.schedules["alpha"] = arguments.choices.of(
            "when visits are counted", dict.fromkeys(counts)
        )


def _settle_epsilon(arguments: Arguments, rates: Rates) -> None:
    """An epsilon that the caller has no say in is left to each student."""
    draft = arguments.draft
    try:
        formula = rates.formula("epsilon") or ("epsilon" if "epsilon" in draft.parameters else FREE)
    except Unreadable:
        formula = FREE
    words = set(re.findall(r"[A-Za-z_]\w*", formula))
    is_set_by_caller = words & (draft.parameters.keys() - {"episodes", "steps"})
    options = [formula, FREE] if is_set_by_caller else [FREE, formula]
    chosen = arguments.choices.of(EPSILON, dict.fromkeys(options))
    if chosen == FREE and (is_set_by_caller or "epsilon" in draft.parameters):
        draft.notes.append(
            "Students choose their own epsilon, since no formula was found for the solution's. "
            "To require yours, write its formula under `schedules`."
        )
    elif chosen == FREE and formula != FREE:
        draft.notes.append(
            "Students choose their own epsilon. To require the solution's, set it to "
            f'"{formula}" under `schedules`.'
        )
    if not words & set(COUNTERS) and chosen != FREE and "alpha" not in draft.schedules:
        draft.unused_decays = [name for name in arguments.given if role(name) == "decay"]
    if _number(chosen) is not None:
        draft.parameters["epsilon"] = _number(chosen)
    elif chosen != "epsilon":
        draft.schedules["epsilon"] = chosen
    elif draft.parameters["epsilon"] > 0.5:
        draft.parameters["epsilon"] = 0.2


def _initial_values(subject: Subject) -> list[float | str]:
    found: list[float | str] = [0.0]
    for node in subject.nodes:
        match node:
            case ast.Call(ast.Attribute(attr="full"), [_, fill, *_]) | ast.Lambda(body=fill):
                found.append(subject.code.value(fill))
            case ast.BinOp(left, ast.Mult(), right) if "ones" in ast.unparse(node):
                found += [subject.code.value(left), subject.code.value(right)]
            case ast.Assign([target], value) if _is_a_table(callee(target)):
                text = ast.unparse(value)
                found += [1.0] if "ones" in text else []
                found += [FREE] if re.search("rand|full|ones", text) else []
    numbers = dict.fromkeys(float(one) for one in found if is_number(one))
    return [*numbers, FREE] if FREE in found else [*numbers]


def _is_a_table(name: str) -> bool:
    return role(name) in ("table", "values") and role(name, STEP) is None


def _fit_decays(draft: Draft) -> None:
    """The solution may train far longer than a grading run. Epsilon must still fall during one."""
    formula, given = draft.schedules.get("epsilon", FREE), draft.parameters
    decays = [
        name for name in given if role(name) == "decay" and re.search(rf"\b{name}\b", formula)
    ]
    for name in decays[:1]:
        suiting = (one for one in (given[name], *_DECAYS) if _falls(formula, given | {name: one}))
        given[name] = next(suiting, given[name])


def _falls(formula: str, given: dict[str, float]) -> bool:
    """Whether it has made most of its fall by the end, and little of it near the start."""
    first, early, last = _along(formula, given, (0, 0.02, 1))
    return bool(0 <= last < 0.5 * first and early > 0.6 * first)


def _along(formula: str, given: dict[str, float], shares: tuple[float, ...]) -> Iterator[float]:
    for share in shares:
        episode = int(share * (given.get("episodes") or given["steps"] / _STEPS_AN_EPISODE))
        counters = {"episode": episode, "step": episode * _STEPS_AN_EPISODE, "visits": episode + 1}
        try:
            yield Schedule("epsilon", formula).at(given | counters)
        except ValueError:
            yield 0.0


def _number(formula: str) -> float | None:
    try:
        value = ast.literal_eval(formula)
    except (ValueError, SyntaxError):
        return None
    return value if is_number(value) else None

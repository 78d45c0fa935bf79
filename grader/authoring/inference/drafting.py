"""Writes the draft of a part that a set of choices leads to."""

import ast
import re
from collections.abc import Iterator

from grader.assignment.loading import FILE
from grader.authoring.inference import agents, answers, environments, worlds
from grader.authoring.inference.arguments import Arguments
from grader.authoring.inference.code import is_number, parameters, returned
from grader.authoring.inference.draft import Choices, Draft
from grader.authoring.inference.rates import ONCE, Rates, Unreadable
from grader.authoring.inference.roles import STEP, algorithm_in, role
from grader.authoring.inference.subjects import Subject, step_roles
from grader.inside.effects import callee
from grader.replay.schedules import COUNTERS, FREE, Schedule

ALGORITHM, WORLD, EPSILON = "the algorithm", "the world", "how epsilon changes"
_ONE_STEP = ["q-learning", "sarsa", "expected-sarsa"]
_ALSO_CALLED = {
    "q-learning": ("dyna-q", "double-q", "n-step-q"),
    "dyna-q": ("q-learning",),
    "sarsa": ("n-step-sarsa", "sarsa-lambda"),
    "n-step-q": ("n-step-sarsa",),
    "policy-improvement": ("policy-iteration",),
}
"""The algorithms that may rightly go by the name of another."""
_DECAYS = (0.99, 0.995, 0.998, 0.999, 0.9995, 0.9999, 0.01, 0.005, 0.002, 0.001, 1e-4, 100, 1000)
_STEPS_AN_EPISODE = 10


def draft_of(subject: Subject, choices: Choices) -> Draft:
    algorithm = choices.of(ALGORITHM, _algorithms(subject))
    world = choices.of(WORLD, worlds.likely(subject, environments.asks_for_actions(subject)))
    draft = Draft(subject, algorithm, world)
    if subject.family != "planner":
        draft.evaluates = algorithm == "td-evaluation" or (
            algorithm == "monte-carlo" and _evaluates(subject)
        )
    arguments = Arguments(draft, choices)
    _choose_version(draft, choices)
    arguments.set_globals()
    arguments.replace_own_world()
    called = agents.make_agent(arguments)
    if subject.family in ("update", "callback"):
        loop = agents.Loop(arguments)
        loop.write()
        called += loop.called
    elif subject.is_for_one_state:
        called += _ask_for_each_state(arguments)
    else:
        called += _call_once(arguments)
    if subject.family == "planner":
        _settle_planner(arguments, called)
    else:
        _settle_learner(arguments, Rates(subject, arguments.given, called))
    draft.renamed = {theirs: ours for theirs, ours in arguments.given.items() if theirs != ours}
    return draft


def _algorithms(subject: Subject) -> list[str]:
    """Code that is named after one algorithm and works as another has a bug."""
    found, hint = _possible_algorithms(subject), subject.hint
    if hint not in found:
        return found
    allowed = (hint, *_ALSO_CALLED.get(hint, ()))
    return sorted(
        (one for one in found if one in allowed), key=lambda one: one not in ("dyna-q", hint)
    )


def _possible_algorithms(subject: Subject) -> list[str]:
    given = {role(one.name) for one in subject.parameters}
    if subject.is_for_one_state:
        return ["bellman-backup", "policy-improvement"]
    if subject.family == "planner":
        evaluates = any(algorithm_in(one.name) == "policy-evaluation" for one in subject.reach[1:])
        found = ["value-iteration", "policy-iteration"][:: -1 if evaluates else 1]
        found += ["policy-evaluation"]
        return found + ["policy-improvement", "bellman-backup"] * ("values" in given)
    if _evaluates(subject):
        return ["td-evaluation", "monte-carlo"]
    if subject.two_tables:
        return ["double-q"]
    plans = "planning_steps" in subject.roles or (subject.hint == "dyna-q" and "n" in given)
    found = ["dyna-q"] * plans + ["sarsa-lambda"] * ("lambda" in subject.roles)
    tables = [word for word in subject.words if role(word) == "table"]
    found += [*sorted(_ONE_STEP, key=lambda name: name != _usual_for(subject)), "monte-carlo"]
    found += ["double-q"] * bool(tables[1:] or subject.hint == "double-q")
    return found + ["n-step-sarsa", "n-step-q"] * bool({"n", "max_steps"} & subject.roles)


def _usual_for(subject: Subject) -> str:
    takes = {kind for call in subject.main_calls for kind in step_roles(call)}
    return "sarsa" if takes & {"next_action", "next_pair"} else "q-learning"


def _evaluates(subject: Subject) -> bool:
    """Whether it learns the state values of a policy that it is given."""
    given = {role(one.name) for one in subject.parameters}
    is_passive = subject.family == "update" and "act" not in subject.calls
    indexed = (callee(one.value) for one in subject.nodes if isinstance(one, ast.Subscript))
    kept = {*given, *map(role, indexed)}
    return ("policy" in kept or is_passive) and "table" not in kept and "values" in kept


def _choose_version(draft: Draft, choices: Choices) -> None:
    subject = draft.subject
    used = (subject.definition, *subject.reach)
    is_redefined = any(subject.code.namesakes(one.name)[1:] for one in used)
    index = subject.version
    if index is None and is_redefined:
        index = choices.of("which definitions of its helpers", [None, -1])
    if index is not None:
        draft.body.append(f'student = versions("{subject.definition.name}")[{index}]')


def _call_once(arguments: Arguments) -> agents.Called:
    """For code that runs by itself. Code that plays one episode is called for each."""
    draft, subject = arguments.draft, arguments.draft.subject
    run = subject.calls.get("run")
    receiver = "agent" if run in subject.code.methods(subject.owner).values() else arguments.student
    call = arguments.call(f"{receiver}.{run.name}", parameters(run)) if run else ""
    items = returned(run) if run else []
    plans = subject.family == "planner"
    is_told = {"episodes", "steps"} & draft.parameters.keys()
    repeats = not plans and not is_told and _plays_one_episode(subject)
    answer = (answers.of_a_planner if plans else answers.of_a_learner)(arguments, items)
    if repeats:
        draft.body.append(f"for _ in range({arguments.parameter('episodes')}):")
    if re.fullmatch(r"result(\[\d\])?", answer) and not repeats:
        draft.body.append(f"return {answer.replace('result', call)}")
    else:
        kept = "result = " * bool(re.search(r"\bresult\b", answer))
        draft.body += [f"{'    ' * repeats}{kept}{call}"] * bool(call) + [f"return {answer}"]
    return [(run, "episode" if repeats else ONCE)] if run else []


def _ask_for_each_state(arguments: Arguments) -> agents.Called:
    run = arguments.draft.subject.calls["run"]
    kinds = {one.name: role(one.name, STEP) for one in parameters(run)}
    asked = {name: [kind] for name, kind in kinds.items() if kind in ("state", "action")}
    call = arguments.call(f"{arguments.student}.{run.name}", parameters(run), asked)
    arguments.draft.body.append(f"return lambda state{', action' * (len(asked) > 1)}: {call}")
    return [(run, ONCE)]


def _plays_one_episode(subject: Subject) -> bool:
    loops = (one for one in subject.nodes if isinstance(one, ast.For | ast.While))
    inside = (inner for loop in loops for inner in ast.walk(loop) if isinstance(inner, ast.Call))
    return not any(callee(call.func) == "reset" for call in inside)


def _settle_planner(arguments: Arguments, called: agents.Called) -> None:
    draft = arguments.draft
    if "gamma" not in draft.parameters:
        if "gamma" in "\n".join(draft.body):  # It is an attribute of the model.
            arguments.parameter("gamma")
        else:
            _settle_constant(arguments, Rates(draft.subject, arguments.given, called), "gamma")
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


def _thresholds(subject: Subject) -> list[float]:
    """Those that are written into it, and are looser than the grader's own."""
    tests = (one for one in subject.nodes if isinstance(one, ast.Compare))
    values = (subject.code.value(side) for test in tests for side in test.comparators)
    return [one for one in values if is_number(one) and 0.001 < one <= 0.1]


def _settle_learner(arguments: Arguments, rates: Rates) -> None:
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
    _fit_decays(draft)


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
        if arguments.choices.of("whether alpha is 1 / visits", [True, False]):
            draft.schedules["alpha"] = "1 / visits"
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
    if chosen == FREE and is_set_by_caller:
        draft.notes.append(
            f'Students choose their own epsilon, since the solution\'s is not quite "{formula}". '
            "To require yours, write its formula under `schedules`."
        )
    elif chosen == FREE and formula != FREE:
        draft.notes.append(
            "Students choose their own epsilon. To require the solution's, set it to "
            f'"{formula}" under `schedules`.'
        )
    if not words & set(COUNTERS) and chosen != FREE and "alpha" not in draft.schedules:
        unused = (name for name in arguments.given if role(name) == "decay")
        draft.bugs += [f"It is given `{name}`, but its epsilon never changes." for name in unused]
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
                found += [1.0] * ("ones" in text) + [FREE] * bool(re.search("rand|full|ones", text))
    numbers = [float(one) for one in found if is_number(one)]
    return list(dict.fromkeys([*numbers, *[FREE] * (FREE in found)]))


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

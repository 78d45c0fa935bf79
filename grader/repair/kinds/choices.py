"""Rewrites the choice of an action in the student's own names."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.repair.kinds.calls import ways_to_call
from grader.repair.program import borrowing, layout, roles, vocabulary
from grader.repair.program.borrowing import numpy_name
from grader.repair.program.edits import Edit, Splice, splice, spliced
from grader.repair.program.formulas import is_action
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import OR, called, dotted, variables
from grader.repair.program.survey import Survey
from grader.repair.program.suspicion import learns
from grader.repair.program.tables import Table, actions_of


class Choice(NamedTuple):
    """An expression whose value is an action, and the name that it is assigned to."""

    site: Site
    value: ast.expr
    name: str | None


def find(survey: Survey) -> list[Choice]:
    found = [choice for site in survey.sites for choice in _assigned(site)]
    found += _returned(survey)
    for choice in found:  # The list grows by what the functions that are called return.
        function = survey.functions.get(called(choice.value))
        for site in survey.inside(function) if function else ():
            value = site.node.value if isinstance(site.node, ast.Return) else None
            if value and all(value is not one.value for one in found):
                found.append(Choice(site, value, None))
    return [one for one in found if not dotted(one.value)]


def _assigned(site: Site) -> Iterator[Choice]:
    for node in site.nodes:
        if isinstance(node, ast.Call) and called(node) == "step" and len(node.args) == 1:
            yield Choice(site, node.args[0], None)
    if not isinstance(site.node, ast.Assign) or site.target is None:
        return
    value = site.node.value
    targets, values = (getattr(one, "elts", [one]) for one in (site.target, value))
    for target, one in zip(targets, values, strict=True) if len(targets) == len(values) else ():
        name = dotted(target)
        draws = is_random(one) or any(called(node) == "argmax" for node in ast.walk(one))
        draws |= called(one) in site.survey.functions
        if name and (site.family(name) == "action" or (draws and is_action(site, name))):
            yield Choice(site, one, name)


def _returned(survey: Survey) -> Iterator[Choice]:
    """The course's own loop may call the function that chooses."""
    explorers = {
        one.function.name
        for one in survey.sites
        if one.function and isinstance(one.node, ast.If) and "epsilon" in one.roles_read
        if not any(other.steps or learns(other) for other in survey.inside(one.function))
    }
    for site in survey.sites:
        value = site.node.value if isinstance(site.node, ast.Return) else None
        is_chooser = site.function and {site.function.name, called(value or site.node)} & explorers
        if value and (is_random(value) or site.calls & {"argmax", "argmin"} or is_chooser):
            yield Choice(site, value, None)


def rewrites(choice: Choice, others: list[Choice], table: Table | None) -> Iterator[Edit]:
    """Epsilon-greedy: as the student chooses elsewhere, around their expression, or anew."""
    site, value, _ = choice
    state = site.named(roles.CURRENT)
    for other in others if state else ():
        text = other.site.function is site.function and _for_state(other, str(state))
        if text and text != site.source.of(value) and _explores(other):
            yield site.change(value, text, "not-epsilon-greedy", 1.5)
    yield from _by_own_function(choice)
    greedy = (table and state and table.greedy(site, state)) or _greedy_in_row(site)
    if greedy and not (is_random(value) or _explores(choice)):
        cost = 2.2 if called(value) in site.survey.functions else 1.6
        edit = replace(site.change(value, greedy, "not-greedy", cost), is_written=True)
        yield borrowing.together(edit, borrowing.module(site, "numpy")[1] * ("argmax" in greedy))
    borrowed, n_actions = borrowing.borrow(site, "epsilon"), vocabulary.n_actions(site)
    listed = actions_of(site, state) if state else None
    shares = (one for one in site.survey.inside(site.function) if "epsilon" in one.roles_read)
    gets_a_share = any(choice.name in one.reads and one.start > site.start for one in shares)
    if not borrowed or not (n_actions or listed) or gets_a_share:
        return
    numpy, (epsilon, needs) = numpy_name(site), borrowed
    needs = [*needs, *borrowing.module(site, "numpy")[1]]
    explore, test = f"{numpy}.random.randint({n_actions})", f"{numpy}.random.random() < {epsilon}"
    if listed and not listed.startswith("range("):  # They need not be numbers.
        explore = f"list({listed})[{numpy}.random.randint(len({listed}))]"
    own, run = site.source.of(value, OR), _run_of(choice, others)
    is_plain = len(run) == 1 and run[0] is site.node and not _explores(choice)
    offers = []
    if is_plain and not is_random(value):
        offers.append(site.change(value, f"{explore} if {test} else {own}", "always-greedy", 1.6))
    if is_plain and is_random(value) and greedy:
        offers.append(site.change(value, f"{own} if {test} else {greedy}", "always-random", 1.6))
    if greedy:
        offers.append(_anew(choice, run, f"{explore} if {test} else {greedy}"))
    for edit in offers:
        is_taken = choice.name is None or site.family(choice.name) == "action"
        yield borrowing.together(replace(edit, is_written=True), needs).costing(
            0.7 * (not is_taken)
        )


def _by_own_function(choice: Choice) -> Iterator[Edit]:
    """The student has a function that explores, or a list of actions to explore among."""
    site, value, _ = choice
    for function in site.survey.functions.values():
        taken = (one.arg for one in ast.walk(function) if isinstance(one, ast.arg))
        text = " ".join((*taken, *filter(None, map(dotted, ast.walk(function)))))
        explores = is_random(function) and "eps" in text.lower()
        if explores and function is not site.function and called(value) != function.name:
            owner = "self." * (function.args.args[:1] != [] and function.args.args[0].arg == "self")
            for call in ways_to_call(site, function, value):
                yield site.change(value, owner + call, "not-epsilon-greedy", 1.1)
    for chances in getattr(value, "args", ())[:1] if called(value) == "argmax" else ():
        if site.kind(chances).startswith("array") and "prob" in site.source.of(chances).lower():
            name = site.source.of(chances)
            text = f"{numpy_name(site)}.random.choice(len({name}), p={name})"
            yield replace(site.change(value, text, "always-greedy", 0.9), is_written=True)
    if isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Constant):
        module, needs = borrowing.module(site, "random")
        edit = site.change(
            value, f"{module}.choice({site.source.of(value.value)})", "not-random", 1.5
        )
        yield borrowing.together(edit, needs)


def _anew(choice: Choice, run: list[ast.stmt], text: str) -> Edit:
    site, value, name = choice
    if run == [site.node]:
        return site.change(value, text, "not-epsilon-greedy", 2.9)
    source = site.source
    text = f"{name} = {text}" if name else f"return {text}"
    whole = splice(source, source.span(run[0])[0], source.span(run[-1])[1], text)
    inside = [one.start for statement in run for one in site.survey.within(statement)]
    edit = site.edit([whole], "not-epsilon-greedy", 2.9)
    return replace(edit, blamed=tuple(inside[:4]))


def _run_of(choice: Choice, others: list[Choice]) -> list[ast.stmt]:
    """The neighbouring statements that make one choice between them, such as an `if` and `else`."""
    site, node = choice.site, choice.site.node
    kin = {one.site.node for one in others if one.name == choice.name}

    def belongs(statement: ast.stmt) -> bool:
        if isinstance(statement, ast.If):
            return any(map(belongs, statement.body + statement.orelse)) and not any(
                called(one) in ("step", "reset") for one in ast.walk(statement)
            )
        is_lone = isinstance(statement, ast.Return) or dotted(
            getattr(statement, "targets", [node])[0]
        )
        return statement in kin and bool(is_lone)

    if not belongs(node):
        return [node]
    while isinstance(parent := site.source.parents[node], ast.If) and belongs(parent):
        node = parent
    block = site.source.block(node)
    first = last = block.index(node)
    while first and belongs(block[first - 1]):
        first -= 1
    while last + 1 < len(block) and belongs(block[last + 1]):
        last += 1
    return block[first : last + 1]


def _explores(choice: Choice) -> bool:
    survey = choice.site.survey
    function = survey.functions.get(called(choice.value))
    earlier = survey.inside(choice.site.function)
    coins = (one for one in earlier if one.draws and one.writes & choice.site.reads)
    sites = [choice.site, *coins, *(survey.inside(function) if function else ())]
    return any("epsilon" in one.roles_read for one in sites)


def _for_state(choice: Choice, state: str, node: ast.AST | None = None) -> str:
    """The text of a choice, or of the statement `node` around it, for another state."""
    site, node = choice.site, node or choice.value
    states = (one for one in variables(node) if site.family(dotted(one)) == "state")
    splices = sorted(Splice(*site.source.span(one), state) for one in states)
    return spliced(site.source.of(node), splices, site.source.span(node)[0])


def _greedy_in_row(site: Site) -> str | None:
    """A helper may be given one row of the table and no state."""
    rows = (f"array {site.survey.parameters.get(roles.N_ACTIONS)}", "list of float")
    given = (one.arg for one in site.function.args.args) if site.function else ()
    row = next((name for name in given if site.scope.kinds.get(name) in rows), None)
    return row and f"{numpy_name(site)}.argmax({row})"


def first_of_an_episode(choices: list[Choice]) -> Iterator[Edit]:
    """The first action is chosen only once, and later episodes begin with the one left over."""
    for choice in (one for one in choices if one.name and not one.site.loop):
        site, survey = choice.site, choice.site.survey
        for reset in (one for one in survey.inside(site.function) if "reset" in one.calls):
            inside = [one for one in choices if reset.loop and reset.loop in one.site.loops]
            state = dotted(getattr(reset.target, "elts", [reset.target or reset.node])[0])
            if inside and state and all(map(site.source.stands_alone, (site.node, reset.node))):
                line = f"{choice.name} = {_for_state(inside[0], state)}\n"
                removal = layout.lifted(site.source, site.node)[0]
                added = layout.after(site.source, reset.node, line)
                is_still_needed = reset.start > inside[0].site.start
                splices = [added] if is_still_needed else [removal, added]
                edit = site.edit(splices, "first-action", 0.9, old=str(choice.name))
                yield replace(edit, blamed=(site.start, reset.start))


def carried(choices: list[Choice]) -> Iterator[Edit]:
    """The action is chosen before the loop, and then the one that the update used is taken."""
    for choice in choices:
        site, _, name = choice
        yield from _chosen_again(choice, choices)
        loop, run = site.loop, _run_of(choice, choices)
        steps = [one for one in site.survey.inside(site.function) if one.steps]
        step = next((one for one in steps if one.loop is loop and name in one.reads), None)
        if not (loop and step and name and run[0] in loop.body and step.start > site.start):
            continue
        later = [one for one in choices if one.site.loop is loop and one.site.start > step.start]
        following = next((one.name for one in later if one.name not in (None, name)), None)
        if all(map(site.source.stands_alone, loop.body)):
            yield _carrying(choice, run, step, following)


def _chosen_again(choice: Choice, choices: list[Choice]) -> Iterator[Edit]:
    """The next action has been chosen for the update already."""
    site, value, name = choice
    is_taken = any(one.steps and name in one.reads for one in site.survey.inside(site.function))
    is_taken |= isinstance(site.node, ast.Return) or "." in str(name)
    for other in choices if is_taken else ():
        is_earlier = other.site.function is site.function and other.site.start < site.start
        if is_earlier and other.name not in (None, name) and other.name in site.scope.bound:
            facts = {"old": name or site.quote(value), "other": str(other.name)}
            yield site.change(value, str(other.name), "chosen-twice", 0.6, **facts)


def _carrying(choice: Choice, run: list[ast.stmt], step: Site, following: str | None) -> Edit:
    site, _, name = choice
    source, loop = site.source, site.loop
    assert loop and name
    taken = [layout.lifted(source, one) for one in run]
    splices, text = [Splice(taken[0][0].start, taken[-1][0].end, "")], "".join(t for _, t in taken)
    block = source.block(loop)
    earlier = (site.survey.within(one) for one in block[: block.index(loop)])
    if not any(name in one.writes for sites in earlier for one in sites):
        splices.append(layout.before(source, loop, text))
    new = following or "next_action"
    if following is None and step.node in loop.body:
        splices.append(layout.after(source, step.node, _renamed(choice, run, step, new)))
    inside = site.survey.within(loop)
    if not any(name in one.writes and new in one.reads for one in inside):
        copies = [one for one in inside if one.node in loop.body and _advances(one)]
        last = copies[-1].node if copies else loop.body[-1]
        splices.append(layout.after(source, last, f"{name} = {new}\n"))
    kind = "chosen-twice" if following else "no-next-action"
    edit = site.edit(splices, kind, 0.5, old=name, other=new)
    return replace(edit, has_evidence=True, is_written=following is None)


def _advances(site: Site) -> bool:
    return "step" not in site.calls and any(site.family(name) == "state" for name in site.writes)


def _renamed(choice: Choice, run: list[ast.stmt], step: Site, new: str) -> str:
    """The statements that choose an action, made to choose the next one."""
    site, source = choice.site, choice.site.source
    next_state = source.of(getattr(step.target, "elts", [step.node])[0])
    start, end = source.lines_span(run[0])[0], source.lines_span(run[-1])[1]
    splices = [
        Splice(*source.span(one), new if dotted(one) == choice.name else next_state)
        for statement in run
        for one in variables(statement)
        if dotted(one) == choice.name or site.family(dotted(one)) == "state"
    ]
    lines = spliced(source.text[start:end], sorted(splices), start).splitlines()
    return "".join(line.removeprefix(source.indent(run[0])) + "\n" for line in lines)

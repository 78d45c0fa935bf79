"""Small edits that take out what the student added to the algorithm, such as a bonus or a limit."""

import ast
from collections.abc import Iterator

from grader.repair.program import borrowing, roles, vocabulary
from grader.repair.program.edits import Edit, Splice
from grader.repair.program.flow import names_in
from grader.repair.program.sites import Site, is_random
from grader.repair.program.source import called, dotted, variables, word
from grader.repair.program.suspicion import answers
from grader.repair.program.tables import writes_entry
from grader.sandbox.hurdles import Aspect


def edits(site: Site) -> Iterator[Edit]:
    yield from _step_limit(site)
    yield from _reworked_answer(site)
    for node in site.nodes:
        if isinstance(node, ast.BinOp | ast.Call | ast.IfExp) and not site.steps:
            yield from _reworked_reward(site, node)
            yield from _for_a_rate(site, node)
        if isinstance(node, ast.comprehension) and site.survey.aspect is Aspect.CHOICE:
            for test in node.ifs[:1]:
                gap = Splice(site.source.span(node.iter)[1], site.source.span(test)[1], "")
                yield site.edit([gap], "leaves-out", 1.6, old=site.quote(test))


def _step_limit(site: Site) -> Iterator[Edit]:
    """The loop over steps has a limit of its own, and so gives up on a long episode."""
    node, survey = site.node, site.survey
    inside = survey.within(node)
    is_of_steps = any(one.steps and one.loop is node for one in inside)
    if not is_of_steps or survey.aspect is not Aspect.EPISODES:
        return
    if isinstance(node, ast.While) and isinstance(node.test, ast.Compare):
        yield site.change(node.test, "True", "step-limit", 1.0)
    elif isinstance(node, ast.For):
        end = site.source.span(node.iter)[1]
        readers = (one for one in survey.inside(site.function) if one is not site)
        if any(site.writes & one.reads for one in readers):
            module, needs = borrowing.module(site, "itertools")
            edit = site.change(node.iter, f"{module}.count()", "step-limit", 1.0)
            yield borrowing.together(edit, needs)
        else:
            yield site.edit([Splice(site.start, end, "while True")], "step-limit", 1.0)


def _reworked_answer(site: Site) -> Iterator[Edit]:
    """What is returned is not the table that was learnt, but something made from it."""
    value, survey = (getattr(site.value, "elts", None) or [site.value])[0], site.survey
    if not (isinstance(site.node, ast.Return) and value and answers(site)) or survey.is_planner:
        return
    tables = {word(name) for one in survey.sites if writes_entry(one) for name in one.writes}
    if word(dotted(value) or "") in tables and "Q2" in survey.formula:
        return  # Double Q returns both of its tables.
    for name in (one for one in site.scope.bound if word(one) in tables and one != dotted(value)):
        is_likely = survey.aspect is Aspect.ANSWER or isinstance(value, ast.BinOp) or dotted(value)
        yield site.change(value, name, "reworked", 0.8 if is_likely else 2.2, new=name)


def _reworked_reward(site: Site, node: ast.expr) -> Iterator[Edit]:
    """The reward is clipped or shaped before it is used."""
    held = {name: site.scope.roles.get(name, ()) for name in sorted(names_in(node))}
    is_calculated = isinstance(node, ast.BinOp) or any("gamma" in one for one in held.values())
    is_stated = isinstance(site.source.parents[node], ast.Expr)
    for name, own in (
        held.items() if not (is_calculated or is_stated or site.writes & {*held}) else ()
    ):
        if roles.REWARD in own and site.survey.aspect is Aspect.UPDATE:
            yield site.change(node, name, "reworked", 1.1, new=name)


def _for_a_rate(site: Site, node: ast.expr) -> Iterator[Edit]:
    """Something is worked out where the task's own alpha, gamma or epsilon belongs."""
    parent = site.source.parents[node]
    is_factor = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mult)
    is_limit = isinstance(parent, ast.Compare) and not is_random(node)
    is_own = called(node) in site.survey.functions or isinstance(node, ast.BinOp)
    used = {site.family(dotted(one)) for one in variables(node)}
    if not is_own or "reward" in used or site.is_index(node):
        return
    for role, name, needs in borrowing.rates(site):
        fits = is_limit if role == "epsilon" else is_factor
        if fits and (needs or site.is_idle(name)) and role not in site.roles_read:
            edit = site.change(node, name, "name", 1.5, **vocabulary.wanted_rate(site, role))
            yield borrowing.together(edit, needs)

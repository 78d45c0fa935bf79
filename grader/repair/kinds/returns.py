"""Small edits to a return over several steps: where it ends, and which visits it counts for."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.repair.program import vocabulary
from grader.repair.program.edits import Edit, splice
from grader.repair.program.flow import names_in
from grader.repair.program.sites import Site
from grader.repair.program.source import SUM, base_of, called, dotted, indices


def edits(site: Site) -> Iterator[Edit]:
    for node in site.nodes if site.survey.has_returns else ():
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            yield from _first_visit(site, node)
        elif isinstance(node, ast.If | ast.IfExp):
            yield from _ended_later(site, node.test)
    if isinstance(site.node, ast.If) and site.survey.has_returns:
        yield from _ended_later(site, site.node.test)
    if site.survey.has_returns:
        yield from _out_of_step(site)


def _out_of_step(site: Site) -> Iterator[Edit]:
    """A list's items do not line up with the steps: it is filled backwards, or begins too soon."""
    value, of = site.value, site.source.of
    over = of(site.loop.iter) if isinstance(site.loop, ast.For) else ""
    returns = (one for one in site.survey.within(site.loop) if "gamma" in one.roles_read)
    is_backwards = re.search("reversed|-1[])]", over) or any(
        one.writes & one.reads & site.reads for one in returns
    )
    if isinstance(value, ast.Call) and called(value) == "append" and is_backwards:
        text = f"{of(value.func).removesuffix('append')}insert(0, {of(value.args[0])})"
        edit = site.change(value, text, "filled-backwards", 0.7, old=min(site.writes))
        users = (one for one in site.survey.inside(site.function) if one.start > site.start)
        blamed = [one.start for one in users if site.writes & one.reads]
        yield replace(edit, blamed=(site.start, *blamed[:1]))
    if (
        value
        and of(value) in ("[]", "[0]", "[0.0]")
        and site.kind(site.target or value) == "list of float"
    ):
        yield site.change(value, "[0.0]" if of(value) == "[]" else "[]", "first-reward", 0.8)


def _ended_later(site: Site, test: ast.expr) -> Iterator[Edit]:
    """The flag is that of the whole episode, but matters only for a return that reaches its end."""
    flag = getattr(test, "operand", test)
    if site.kind(flag) != "bool" or any(one.steps for one in site.survey.within(site.loop)):
        return
    usable, inside = set(vocabulary.usable(site, test)), site.survey.inside(site.function)
    later = (node for one in inside if one.start >= site.start for node in one.nodes)
    looked_up = (one for node in later if isinstance(node, ast.Subscript) for one in indices(node))
    ends = [site.source.of(one, SUM) for one in looked_up if _counts(site, one, usable)]
    lists = [name for name in sorted(usable) if site.kind_of(name).startswith("list of")]
    lengths = [f"len({name})" for name in sorted(lists, key=lambda one: "rew" not in one.lower())]
    for place, end in enumerate(dict.fromkeys(ends)):
        for rank, length in enumerate(lengths[:3]):
            text = f"{site.source.of(flag)} and {end} >= {length}"
            yield site.change(flag, text, "ended-later", 1.0 + 0.3 * place + 0.5 * rank)


def _counts(site: Site, index: ast.expr, usable: set[str]) -> bool:
    """Whether it is the number of a step, made of names that have their values already."""
    own = names_in(index)
    is_plain = dotted(index) or isinstance(index, ast.BinOp)
    is_whole = all(
        site.kind_of(one) == "int" and site.family(one) in (None, "count") for one in own
    )
    return bool(is_plain and own and own <= usable and is_whole)


def _first_visit(site: Site, test: ast.Compare) -> Iterator[Edit]:
    """A set that is filled from the episode's end holds the later visits, not the earlier ones."""
    loop, seen, of = site.loop, test.comparators[0], site.source.of
    if not (isinstance(loop, ast.For) and dotted(seen) in site.survey.written_in(loop)):
        return
    key, counter = of(test.left), dotted(loop.target)
    if counter and site.kind(loop.target) == "int":
        text = f"[{_inlined(site, key, counter)} for {counter} in range({counter})]"
        yield replace(site.change(seen, text, "later-visits", 1.4), is_written=True)
    elif called(loop.iter) == "reversed" or of(loop.iter).endswith("[::-1]"):
        steps = of(getattr(loop.iter, "args", [base_of(loop.iter)])[0])
        steps = steps if dotted(ast.parse(steps, mode="eval").body) else f"list({steps})"
        start, end = site.source.span(loop.target)[0], site.source.span(loop.iter)[1]
        header = f"place, ({of(loop.target)}) in reversed(list(enumerate({steps})))"
        earlier = f"[{_inlined(site, key, '')} for {of(loop.target)} in {steps}[:place]]"
        edit = site.change(seen, earlier, "later-visits", 1.4)
        splices = (splice(site.source, start, end, header), *edit.splices)
        yield replace(edit, splices=splices, is_written=True)


def _inlined(site: Site, text: str, counter: str) -> str:
    """With each name that the loop has assigned so far replaced by what it was assigned."""
    for other in site.survey.within(site.loop)[::-1]:
        if other.start < site.start and other.value and type(other.node) is ast.Assign:
            targets, of = getattr(other.target, "elts", None), other.source.of
            values = getattr(other.value, "elts", None)
            for place, target in enumerate(targets or [other.target]):
                own = of(other.value) if not targets else f"{of(other.value)}[{place}]"
                own = of(values[place]) if targets and values else own
                own = f"({own})" if values and not targets and own[0] != "(" else own
                if (name := dotted(target or other.node)) and name != counter:
                    text = own.join(re.split(rf"(?<![\w.]){re.escape(name)}\b", text))
    return text

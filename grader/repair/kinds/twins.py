"""A mistake that was copied into a second statement is corrected in both by one edit."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from grader.repair.program.edits import Edit
from grader.repair.program.sites import Site

_FEWEST_NODES = 6
_DEAREST = 2.4


def find(sites: Iterable[Site]) -> dict[Site, Site]:
    """For a statement, the next one that differs from it in its names at most."""
    shapes: dict[object, list[Site]] = defaultdict(list)
    for site in sites:
        if len(site.nodes) >= _FEWEST_NODES and not isinstance(site.node, ast.For):
            shapes[site.source.name, *map(type, site.nodes)].append(site)
    return {one: same[at + 1] for same in shapes.values() for at, one in enumerate(same[:-1])}


def edits(site: Site, twin: Site, small: Callable[[Site], Sequence[Edit]]) -> Iterator[Edit]:
    others: dict[object, list[Edit]] = defaultdict(list)
    for edit in small(twin):
        others[_place(twin, edit)].append(edit)
    for edit in (one for one in small(site) if one.cost < _DEAREST):
        for other in others[_place(site, edit)]:
            if _correspond(site, twin, edit, other):
                splices = tuple(sorted({*edit.splices, *other.splices}))
                blamed, cost = (*edit.blamed, *other.blamed), min(edit.cost, other.cost) + 0.1
                yield replace(edit, splices=splices, blamed=blamed, cost=cost)


def _place(site: Site, edit: Edit) -> object:
    """Its kind, and the punctuation that comes before it in its statement."""
    return edit.kind, re.sub(r"[\w.\s]", "", site.source.text[site.start : edit.blamed[0]])


def _correspond(site: Site, twin: Site, edit: Edit, other: Edit) -> bool:
    """Whether both make the same change, or the twin's uses its own name for the same thing."""
    pairs = zip(site.variables, twin.variables, strict=False)
    renamed = {site.source.of(one): twin.source.of(two) for one, two in pairs}
    renamed = {new: old for old, new in renamed.items()} | renamed
    if new := edit.facts.get("new"):
        return other.facts.get("new") in (new, renamed.get(new))
    shapes = (re.sub(r"[\w.]+", "", "".join(s.text for s in one.splices)) for one in (edit, other))
    same = ("meant", "wanted_role")
    return len(set(shapes)) == 1 and all(edit.facts.get(k) == other.facts.get(k) for k in same)

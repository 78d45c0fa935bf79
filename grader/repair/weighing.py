"""What it says about an edit that it begins to use a name, or stops using one."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from grader.repair.program.edits import Edit, spliced
from grader.repair.program.sites import Site
from grader.repair.program.source import dotted
from grader.repair.program.suspicion import Suspicion, starts_afresh

_ADOPTS, _ORPHANS = -0.9, 1.2
"""Added to an edit that puts an unused name to work, and to one that leaves a name unused."""
_TAKE_OUT = (
    "changes-rate",
    "changes-reward",
    "stops-early",
    "step-limit",
    "not-as-given",
    "second-update",
)
"""These remove what the algorithm never needed, so it is no wonder if a name is left unused."""
REWORK = ("not-a-list", "power", "factor", "no-copy", "off-by-one", "greedy-share", "absolute")
"""These mend a variable's value where it is used, which could also be done where it is set."""
_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_BLAMED = 4


def weighed(site: Site, edit: Edit) -> Edit:
    counts, uses = _name_counts(site, edit), site.survey.flow.uses
    adopts = any(count > 0 and site.is_idle(name) for name, count in counts)
    read = (one for one in counts if one[0] in site.reads or one[0] not in site.writes)
    read = (one for one in read if not site.survey.may_be_unused(site, one[0]))
    orphans = any(0 < uses[site.key(name)] <= -count for name, count in read)
    orphans &= edit.kind not in _TAKE_OUT
    is_exchange = adopts and edit.facts.get("old", "").isidentifier()
    cost = edit.cost + _ADOPTS * adopts + _ORPHANS * (orphans and not is_exchange)
    return replace(edit, cost=cost, orphans=orphans) if adopts or orphans else edit


def with_its_lines(site: Site, edit: Edit, suspicion: Suspicion, right: Collection[Site]) -> Edit:
    """The fault may be in any of the lines whose values an edit stops using, or reworks."""
    if edit.kind in REWORK and (name := edit.facts.get("old", "")).isidentifier():
        setters = [
            one
            for one in site.survey.inside(site.function)
            if dotted(one.target or one.node) == name
        ]
        is_plain = len(setters) == 1 and setters[0] is not site
        return replace(edit, blamed=(*edit.blamed, setters[0].start)) if is_plain else edit
    if not (edit.is_written or edit.orphans):
        return edit
    found, lost = [site], {name for name, count in _name_counts(site, edit) if count < 0}
    for one in found:  # The list grows as far as the statements that serve only this one.
        for other in suspicion.feeders(one):
            is_lost = other.writes & (lost if one is site else one.reads)
            is_local = other.function is site.function and not other.steps
            is_open = other not in found and other not in right
            is_number = {*map(other.family, other.writes)} <= {None, "reward"}
            if is_lost and is_local and is_open and is_number:
                found += [] if starts_afresh(other) else [other]
    return replace(edit, blamed=(*edit.blamed, *(one.start for one in found[1:_BLAMED])))


def _name_counts(site: Site, edit: Edit) -> list[tuple[str, int]]:
    """For each variable, how many more times the text names it after the edit."""
    source, known = site.source, site.scope.values.keys()
    first = source.line_start(source.line_at(edit.splices[0].start))
    old = source.text[first : source.line_start(source.line_at(edit.splices[-1].end) + 1)]
    change = Counter(_NAME.findall(spliced(old, edit.splices, first)))
    change.subtract(_NAME.findall(old))
    counts = Counter[str]()
    for text, count in change.items():
        counts.update(dict.fromkeys(sorted(known & {text, text.rpartition(".")[0]}), count))
    return [(name, count) for name, count in counts.items() if count]

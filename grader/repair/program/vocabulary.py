"""What an edit can name at a statement, and the facts from which a sentence says what it holds."""

import ast
import math
from collections.abc import Iterator

from grader.repair.program import roles
from grader.repair.program.sites import Site
from grader.repair.program.source import dotted, variables
from grader.sandbox.hurdles import Aspect


def meaning(site: Site, name: str) -> dict[str, str]:
    """The facts from which a sentence says what a name holds."""
    held = site.scope.roles.get(name, ())
    held = (roles.DONE,) if roles.DONE in held and roles.TERMINATED not in held else held
    is_ahead = roles.NEXT_STATE in held and site.survey.aspect is not Aspect.CHOICE
    held = (roles.NEXT_STATE,) if is_ahead else held
    role = next((one for one in held if site.family(name) == roles.FAMILIES.get(one)), None)
    return _about(site, role or next((one for one in held if one in site.survey.parameters), ""))


def wanted(site: Site, name: str) -> dict[str, str]:
    return {f"wanted_{key}": value for key, value in meaning(site, name).items()} | {"new": name}


def wanted_rate(site: Site, role: str) -> dict[str, str]:
    return {f"wanted_{key}": value for key, value in _about(site, role).items()}


def _about(site: Site, role: str) -> dict[str, str]:
    given = site.survey.parameters.get(role, math.nan)
    return {"role": role, "value": "" if math.isnan(given) else f"{given:g}"}


def usable(site: Site, node: ast.AST) -> list[str]:
    """The names that have a value at a node. Those of a comprehension exist only inside it."""
    around = set(site.source.ancestors(node))
    loops = (one for one in site.nodes if isinstance(one, ast.comprehension))
    open_loops = (one.target for one in loops if site.source.parents[one] in around)
    inner = [dotted(one) or "_" for target in open_loops for one in variables(target)]
    inner += [a.arg for one in around if isinstance(one, ast.Lambda) for a in one.args.args]
    return [name for name in dict.fromkeys((*site.scope.bound, *sorted(inner))) if name != "_"]


def distinct(site: Site, family: str) -> list[str]:
    """One name for each role of the family."""
    held = (role for name in site.names_of(family) for role in site.scope.roles.get(name, ())[:1])
    return list(dict.fromkeys(filter(None, map(site.named, held))))


def n_actions(site: Site) -> str | None:
    """Without a name for it, the length of a row of the table, or of a list of the actions."""
    last, kinds = f" {site.survey.parameters.get(roles.N_ACTIONS)}", site.scope.kinds
    arrays = (one for one in kinds if kinds[one].startswith("array") and kinds[one].endswith(last))
    lists = (one for one in site.scope.bound if kinds[one].startswith("list"))
    lengths = (
        *(f"len({one})" if kinds[one].count(" ") == 1 else f"{one}.shape[-1]" for one in arrays),
        *(f"len({one})" for one in lists if "." not in one or "action" in one.lower()),
    )
    return site.named(roles.N_ACTIONS) or next(iter(lengths), None)


def unused_entries(site: Site, node: ast.AST) -> Iterator[str]:
    """For each table that nothing reads, its entry for the innermost two loops around a node."""
    around = (one for one in site.source.ancestors(node) if hasattr(one, "generators"))
    loops = [*(one.generators[0] for one in around), *site.loops]
    counters = list(filter(None, (dotted(getattr(one, "target", one)) for one in loops)))
    for name in filter(site.is_idle, site.scope.bound) if len(counters) > 1 else ():
        if site.kind_of(name).count(" ") > 1:
            yield f"{name}[{counters[1]}][{counters[0]}]"

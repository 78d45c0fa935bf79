"""Checks that an assignment's tables agree with each other. Each complaint names its key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from grader.assignment.config import Config
from grader.assignment.parts import Part
from grader.core.errors import suggest
from grader.interfaces import algorithms, presets

Complaint = tuple[str, str]
"""The key, and what is wrong with it."""


def of_names(config: Config) -> Iterator[Complaint]:
    """What can be told before any part is built."""
    if config.interface and config.part:
        yield "interface", "an assignment with parts gives it in each `[[part]]`, not at the top"
    if not (config.interface or config.part):
        yield "interface", "missing. Give one, or add a `[[part]]` for each piece of the homework"
    yield from _unknown("interface", config.interface, presets.names())
    for part in config.part:
        yield from _unknown(f"part {part.name!r}: interface", part.interface, presets.names())
        if ":" not in (part.algorithm or ""):
            yield from _unknown(f"part {part.name!r}: algorithm", part.algorithm, algorithms.NAMES)
    names = [part.name for part in config.part]
    for kind, tables in (("maze", config.maze), ("check", config.check)):
        for table in tables:
            for name in table.parts or ():
                yield from _unknown(f"{kind} {table.name!r}: parts", name, names)
    yield from _repeated("part", names)
    yield from _repeated("maze", [maze.name for maze in config.maze])


def of_parts(config: Config, parts: Sequence[Part]) -> Iterator[Complaint]:
    rules = dict.fromkeys(rule for part in parts for rule in part.interface.rules)
    if config.scoring.rule not in rules:
        problem = f"{config.scoring.rule!r} does not apply to {config.interface or 'any part'}."
        yield "scoring.rule", f"{problem} Choose from: {', '.join(rules)}."
    checks = [name for part in parts for name in part.given_weights]
    for name in config.scoring.weights.keys() - checks:
        yield f"scoring.weights.{name}", f"no such check. {suggest(name, dict.fromkeys(checks))}"
    for part in parts:
        yield from _of_part(part)
    if len(parts) > 1:
        yield from _unused_parameters(config, parts)


def _of_part(part: Part) -> Iterator[Complaint]:
    where, checks = part.where, part.given_weights
    names = Counter([*part.interface.weights, *(check.name for check in part.own_checks)])
    for name in (name for name, count in names.items() if count > 1):
        yield f"check {name!r}: name", "another check has it"
    for name in part.table.weights.keys() - checks.keys():
        yield f"{where}weights.{name}", f"no such check. {suggest(name, checks)}"
    if not any(checks.values()):
        yield f"{where}weights" if where else "scoring.weights", "they are all zero"
    if not part.mazes:
        yield f"{where}name", "no `[[maze]]` is for this part"
    if part.table.points and not any(maze.worth for maze in part.mazes):
        yield (
            f"{where}points",
            "none of its cases has points, so there is nothing to share them among",
        )


def _unused_parameters(config: Config, parts: Sequence[Part]) -> Iterator[Complaint]:
    known = sorted({name for part in parts for name in part.interface.parameter_names})
    tables = {"": config.parameters} | {f"maze {m.name!r}: ": m.parameters for m in config.maze}
    for where, parameters in tables.items():
        for name in parameters.keys() - known:
            yield f"{where}parameters.{name}", f"no part uses it. {suggest(name, known)}"


def _unknown(key: str, name: str | None, choices: Sequence[str]) -> Iterator[Complaint]:
    if name is not None and name not in choices:
        yield key, f"{name!r} is unknown. {suggest(name, choices)}"


def _repeated(kind: str, names: Iterable[str]) -> Iterator[Complaint]:
    for name, count in Counter(names).items():
        if count > 1:
            yield f"{kind} {name!r}: name", f"two {kind}s have it"

"""Finds the installed files behind the imports that an assignment adds."""

import contextlib
import re
from collections.abc import Iterable
from importlib import metadata

from grader.core.errors import UsageError

_OURS = {"assignments", "grader", "reference"}


def top_level_entries(imports: Iterable[str]) -> list[str]:
    """The top-level modules and library folders of these imports and of all that they require."""
    owners = metadata.packages_distributions()
    pending: list[str] = []
    for name in imports:
        top = name.partition(".")[0]
        if top in _OURS or top not in owners:
            problem = "would show students the answers" if top in _OURS else "is not installed"
            raise UsageError(f"assignment.toml: imports: {name!r} {problem}.")
        pending += owners[top]
    entries: set[str] = set()
    for distribution in pending:  # The list grows as requirements are found.
        with contextlib.suppress(metadata.PackageNotFoundError):  # One for another platform.
            entries |= _entries(distribution)
            pending += [name for name in _requirements(distribution) if name not in pending]
    return sorted(entries - _OURS)


def _entries(distribution: str) -> set[str]:
    tops = {file.parts[0] for file in metadata.files(distribution) or ()}
    names = {top if top.endswith(".libs") else top.partition(".")[0] for top in tops}
    return {name for name in names if name.removesuffix(".libs").isidentifier()} - {"__pycache__"}


def _requirements(distribution: str) -> list[str]:
    needed = (line for line in metadata.requires(distribution) or () if "extra ==" not in line)
    return [re.split(r"[^\w.-]", line, maxsplit=1)[0] for line in needed]

"""Makes `pytest` run a handout's public and practice cases, or validate an instructor's assignment.

pytest loads this in every run, so it imports nothing more until it meets an `assignment.toml`.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("maze-grader")
    group.addoption(
        "--maze-grader",
        choices=("check", "validate", "off"),
        help="What to do with each assignment.toml. By default: check a handout, validate a "
        "folder that has a secret's fingerprint, and leave the rest.",
    )
    group.addoption("--maze-seeds", type=int, metavar="N", help="As `grader validate --seeds`.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name != "assignment.toml":
        return None
    from grader.authoring.folder_kind import command_for

    command = parent.config.getoption("maze_grader") or command_for(file_path)
    if command in (None, "off"):
        return None
    from grader.ci.pytest_items import CheckFile, ValidateFile

    kind = CheckFile if command == "check" else ValidateFile
    return kind.from_parent(parent, path=file_path)

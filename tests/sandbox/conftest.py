import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

import grader
from grader.sandbox.host import Sandbox

NOBODY = 65534


def pytest_collection_modifyitems(items):
    if sys.platform != "linux":
        here = Path(__file__).parent
        for item in items:
            if here in item.path.parents and item.path.name != "test_portable.py":
                item.add_marker(pytest.mark.skip(reason="the sandbox needs Linux"))


@pytest.fixture(scope="module")
def open_folder():
    """A scratch folder that every user may use, so that only the sandbox protects what is in it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


@pytest.fixture(scope="session")
def ordinary_user():
    """Options for `harness.grader` that run it as a user who is not root."""
    if os.geteuid():
        yield {}
        return
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        folder = Path(name)
        python = _opened(Path(sys.base_prefix), folder / "python", "test", "site-packages")
        packages = _opened(Path(sysconfig.get_path("platlib")), folder / "packages")
        project = _opened(Path(grader.__file__).parents[1], folder / "project", ".*")
        yield {
            "python": python / "bin" / "python{}.{}".format(*sys.version_info),
            "env": {"PYTHONPATH": f"{project}:{packages}", "LD_LIBRARY_PATH": f"{python}/lib"},
            "user": NOBODY,
            "group": NOBODY,
            "extra_groups": [],
            "cwd": "/",
        }


def _opened(path, copy, *ignored):
    """`path`, or a copy of it if it lies in a folder that is closed to other users."""
    if all(folder.stat().st_mode & 1 for folder in (path, *path.parents)):
        return path
    shutil.copytree(path, copy, ignore=shutil.ignore_patterns("*.a", "*.opt-?.pyc", *ignored))
    copy.chmod(0o755)
    return copy


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as started:
        yield started.prepare(["learn"])

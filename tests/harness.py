"""Runs the real command on files that a test writes."""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import preloaded

from grader.assignment.loading import SHIPPED
from grader.core.results import case_label

SECRET = "a secret for tests"
COMMAND = [sys.executable, "-m", "grader"]
_READ_AT_START = re.compile("PYTHON|LC_|LANG|LD_|OPENBLAS|TZ")
KUI_SOLUTION = (SHIPPED / "kui-rl" / "solution" / "rl_agent.py").read_text(encoding="utf-8")

CLASSIC = '''
layout = """
...G
.#.D
S...
"""
slip = { forward = 0.8, left = 0.1, right = 0.1 }
'''
MIRRORED = CLASSIC.replace("...G\n.#.D\nS...", "G...\nD.#.\n...S")


def environment(**changes):
    """This process's environment with the tests' secret. A value of None removes a variable."""
    merged = {**os.environ, "GRADER_SECRET": SECRET, **changes}
    return {name: value for name, value in merged.items() if value is not None}


def grader(*arguments, expect=0, env=None, python=None, cwd=None, searches=True, **options):
    """Run `grader`, and assert its exit code unless `expect` is None.

    It runs in a fork of a waiting Python. It gets a new Python, with its own hash seed, if one is
    named, if there are `options` for `subprocess.run`, or if `env` bears on how Python starts.
    In a fork without `searches`, each search for a fix finds nothing at once.
    """
    arguments, env = list(map(str, arguments)), env or {}
    if python or options or sys.platform != "linux" or any(map(_READ_AT_START.match, env)):
        done = subprocess.run(
            [python or sys.executable, *COMMAND[1:], *arguments],
            capture_output=True,
            encoding="utf-8",
            env=environment(**env),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            timeout=preloaded.SECONDS,
            **options,
        )
    else:
        done = preloaded.run(arguments, environment(**env), cwd, searches)
    assert expect is None or done.returncode == expect, done.stdout + done.stderr
    return done


def write(folder, files):
    """Write {relative path: text or bytes}, and return the folder."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(textwrap.dedent(content).encode() if is_text else content)
    return Path(folder)


def small_assignment(folder, seconds=20, top="", tables=""):
    """`kui-rl` on the 4x3 world, public as `classic`, and its mirror image, hidden as `mirror`."""
    text = (
        f'title = "Small"\ninterface = "kui-rl"\n{top}\n[limits]\nseconds = {seconds}\n'
        f'[[maze]]\nname = "classic"\n{CLASSIC}'
        f'[[maze]]\nname = "mirror"\nhidden = true\n{MIRRORED}\n{tables}'
    )
    return write(folder, {"assignment.toml": text})


def write_class(folder, sources, entry="rl_agent.py"):
    """Write {student: source}, a folder each."""
    return write(folder, {f"{student}/{entry}": source for student, source in sources.items()})


def results(out):
    """The submissions of `results.json` by id, each with its cases by name, or by `part/name`."""
    loaded = json.loads(Path(out, "results.json").read_text(encoding="utf-8"))
    return {
        one["id"]: one
        | {"cases": {case_label(case["part"], case["name"]): case for case in one["cases"]}}
        for one in loaded["submissions"]
    }


def codes(case):
    return [finding["code"] for finding in case["findings"]]

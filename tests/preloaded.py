"""Runs `grader` commands in forks of one Python that has imported the grader already.

Most of a small command's time goes on imports and on compiling templates and validators. A fork
skips those, and still has its own process, arguments, environment, folder, streams and exit code.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

SECONDS = 300
_PACKAGES = "assignment authoring batch commands exports interfaces repair reports".split()
_IMPORTED_LATE = "gymnasium.envs.toy_text nbformat scipy.sparse.csgraph scipy.sparse.linalg".split()


def run(arguments, env, cwd=None, searches=True):
    """Like `subprocess.run` with captured text."""
    server = _server()
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, "stdout"), Path(folder, "stderr")]
        request = [arguments, env, os.path.abspath(cwd or "."), list(map(str, streams)), searches]
        print(json.dumps(request), file=server.stdin, flush=True)
        code = int(server.stdout.readline())
        printed = (path.read_text(encoding="utf-8") for path in streams)
        return subprocess.CompletedProcess(arguments, code, *printed)


@functools.cache
def _server():
    # The command sets these itself, but they count only before numpy and pydantic load.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYDANTIC_DISABLE_PLUGINS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = subprocess.Popen([sys.executable, "-P", __file__], env=env, text=True, **pipes)
    atexit.register(server.communicate)
    return server


def _load():
    for name in _IMPORTED_LATE:
        importlib.import_module(name)
    for name in _PACKAGES:
        package = importlib.import_module(f"grader.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"grader.{name}."):
            if "similarity" not in module.name:  # It loads matplotlib, which slows every fork.
                importlib.import_module(module.name)
    templates = importlib.import_module("grader.reports.pages").environment()
    for name in templates.list_templates(["html"]):
        templates.get_template(name)
    importlib.import_module("grader.reports.listing").highlighted("")
    for model in _subclasses(importlib.import_module("pydantic").BaseModel):
        if model.__module__.startswith("grader."):
            model.model_rebuild()
    gc.freeze()


def _subclasses(kind):
    return [one for child in kind.__subclasses__() for one in (child, *_subclasses(child))]


def _next_request():
    """Returns only in a fork, once for each request."""
    for line in sys.stdin:
        if (pid := os.fork()) == 0:
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
    sys.exit()


def _become_command(arguments, env, cwd, streams, searches):
    for descriptor, path in enumerate([os.devnull, *streams]):
        with open(path, "wb" if descriptor else "rb") as file:
            os.dup2(file.fileno(), descriptor)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    signal.alarm(SECONDS)
    sys.argv[1:] = arguments
    if not searches:
        from grader.grading import searching
        from grader.repair.outcome import Outcome

        searching._outcome = lambda search: Outcome()
    try:
        main(prog_name="grader")
    except SystemExit as end:
        _exit(end.code)


def _exit(code):
    """As Python does, but without freeing each object, which would copy all of a fork's memory."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    from grader.cli import main

    _load()
    _become_command(*_next_request())

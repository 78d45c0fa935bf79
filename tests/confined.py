"""Runs a small submission in a sandbox, with no command and no diagnosis around it."""

import textwrap

from grader.core.settings import Limits
from grader.intake.files import Files
from grader.sandbox.failures import Expectations
from grader.sandbox.trial import Stage, Trial
from reference.maze import Maze, Slip

MODEL = Maze.from_text("...G\n.#.D\nS...", slip=Slip(0.8, 0.1, 0.1)).model("arrive")
SETUP = {"episodes": 10, "alpha": 0.1, "gamma": 0.9, "epsilon": 0.1, "max_steps": 50}
SETUP["arguments"] = ["episodes", "alpha", "gamma", "epsilon"]
EXPECTED = Expectations("a function `learn(env, episodes, alpha, gamma, epsilon)`", "a table")


def learn(body, top="", returns="return np.zeros((11, 4))"):
    """The source of a `learn` that does this, and then returns a table of the right shape."""
    lines = textwrap.indent(f"{textwrap.dedent(body).strip()}\n{returns}", "    ")
    header = "def learn(env, episodes, alpha, gamma, epsilon):"
    return f"import os\nimport numpy as np\n{textwrap.dedent(top)}\n{header}\n{lines}\n"


def run(sandbox, source, limits=None, setup=None, **stage):
    """Its record, from a sandbox that is prepared for the driver `learn`."""
    files = Files("agent.py", {"agent.py": source.encode()})
    trial = Trial(sandbox, files, limits or Limits(), EXPECTED, b"seed")
    return trial.run(Stage(SETUP | (setup or {}), MODEL, **stage), object).record

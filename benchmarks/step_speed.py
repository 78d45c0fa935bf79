"""One step from inside the sandbox, against one step of Gymnasium's FrozenLake in process.

Both sides run the same loop over random actions drawn beforehand. Ours is the wall time of a whole
run, the parent's work included, less that of a run of no steps.
"""

import random

import gymnasium
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from timing import Row, side_by_side

from grader.core.settings import Limits
from grader.intake.files import Files
from grader.sandbox.failures import Expectations
from grader.sandbox.host import Sandbox
from grader.sandbox.trial import Stage, Trial
from reference.generate import generate_maze
from reference.maze import Slip

SIZES = ((11, 200_000, 5), (30, 200_000, 2), (11, 10_000, 2))
"""A maze's side, the steps taken, and the target."""

LOOP = """
import random

def loop(env, done_at):
    actions = random.Random(0).choices(range(4), k=10_000)
    env.reset()
    for _ in range({steps} // 10_000):
        for action in actions:
            if env.step(action)[done_at]:
                env.reset()
"""
AGENTS = {
    "kuimaze2": """
class RLAgent:
    def __init__(self, env, gamma, alpha): loop(env, 2)
    def learn_policy(self): return {}
""",
    "kuimaze": "def learn_policy(env): loop(env, 2); return {}",
    "Gymnasium": """
def learn(env, *arguments, **named):
    loop(env, 2)
    return [[0] * 4] * env.observation_space.n
""",
}
AGENTS["Gymnasium under a hard budget"] = AGENTS["Gymnasium"]


def stage(form, maze):
    if form.startswith("Gymnasium"):
        budget = 10**6 if form.endswith("budget") else None
        given = {"episodes": 1, "alpha": 0.1, "gamma": 0.9, "epsilon": 0.1, "budget": budget}
        return Stage(given, maze.model("arrive"), budget=budget)
    shown = {"cells": maze.cells, "width": maze.width, "height": maze.height}
    given = {"gamma": 0.99, "alpha": 0.1, "step_reward": -0.04}
    return Stage(shown | given, maze.model("exit" if form == "kuimaze2" else "unlatched"))


def in_sandbox(sandbox, form, maze, steps):
    files = Files("agent.py", {"agent.py": (LOOP.format(steps=steps) + AGENTS[form]).encode()})
    trial, given = Trial(sandbox, files, Limits(), Expectations("", ""), b"seed"), stage(form, maze)

    def run():
        record = trial.run(given, object).record
        assert (record.failure, record.steps) == (None, steps), record

    return run


def in_process(side, steps):
    env, names = gymnasium.make("FrozenLake-v1", desc=generate_random_map(side, seed=0)), {}
    exec(LOOP.format(steps=steps), names)
    return lambda: names["loop"](env, 2)


def steps(scratch):
    for form in AGENTS:
        with Sandbox() as sandbox:
            sandbox.prepare(["kui_rl" if form.startswith("kuimaze") else "learn"])
            for side, count, target in SIZES:
                maze = generate_maze(side, side, random.Random(7), slip=Slip(0.8, 0.1, 0.1))
                ours = [in_sandbox(sandbox, form, maze, taken) for taken in (count, 0)]
                peer = [in_process(side, taken) for taken in (count, 0)]
                full, empty, peer_full, peer_empty = side_by_side(*ours, *peer)
                what = f"A step, {form}, {side}x{side}, {count:,} steps"
                yield Row(what, (full - empty) / count, (peer_full - peer_empty) / count, target)

"""One step of FrozenLake from inside the sandbox, against Gymnasium's own in process.

Both sides run the same loop over random actions drawn beforehand, on the same lake. Each figure is
the wall time of a whole run, the parent's work included, less that of a run of no steps.
"""

import gymnasium
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from timing import Row, side_by_side

from grader.core.settings import Limits
from grader.intake.files import Files
from grader.sandbox.failures import Expectations
from grader.sandbox.host import Sandbox
from grader.sandbox.trial import Stage, Trial
from reference.worlds import from_gymnasium

RUNS = ((11, 200_000, False), (30, 200_000, False), (11, 10_000, False), (11, 10_000, True))
"""The lake's side, the steps taken, and whether they are a hard budget."""

AGENT = """
import random

def learn(env, steps):
    actions = random.Random(0).choices(range(4), k=10_000)
    env.reset()
    for _ in range(steps // 10_000):
        for action in actions:
            if env.step(action)[2]:
                env.reset()
    return [[0.0] * 4] * env.observation_space.n
"""


def in_sandbox(sandbox, lake, steps, is_budget):
    files, budget = Files("agent.py", {"agent.py": AGENT.encode()}), steps if is_budget else None
    trial = Trial(sandbox, files, Limits(), Expectations("", ""), b"seed")
    model = from_gymnasium("FrozenLake-v1", desc=lake).model
    stage = Stage({"arguments": ["steps"], "steps": steps, "budget": budget}, model, budget=budget)

    def run():
        record = trial.run(stage, object).record
        assert (record.failure, record.steps) == (None, steps), record

    return run


def in_process(lake, steps):
    env, names = gymnasium.make("FrozenLake-v1", desc=lake), {}
    exec(AGENT, names)
    return lambda: names["learn"](env, steps)


def steps(scratch):
    with Sandbox() as sandbox:
        sandbox.prepare(["learn"])
        for side, count, is_budget in RUNS:
            lake = generate_random_map(side, seed=0)
            ours = [in_sandbox(sandbox, lake, taken, is_budget) for taken in (count, 0)]
            peer = [in_process(lake, taken) for taken in (count, 0)]
            full, empty, peer_full, peer_empty = side_by_side(*ours, *peer)
            what = f"A step of {count:,}{' under a hard budget' * is_budget}, {side}x{side}"
            yield Row(what, (full - empty) / count, (peer_full - peer_empty) / count)

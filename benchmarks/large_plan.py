"""The grader's share of `grader check` for `kui-mdp` on a 100x100 maze, in processor time.

The planner's own share is what it needs on a model that only looks its answers up.
"""

import importlib.util
import os
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from timing import SCRIPTS, command, shown

import grader.inside
from grader.assignment.loading import SHIPPED
from reference.generate import generate_maze

sys.path.append(str(Path(grader.inside.__file__).with_name("student-packages")))
import kuimaze2

SIDE, GAMMA, EPSILON = 100, 0.9, 1e-4
SLIP = {"forward": 0.8, "left": 0.1, "right": 0.1, "backward": 0.0}
STEP = -0.002
MAZE = generate_maze(SIDE, SIDE, random.Random(SIDE), dangers=SIDE // 3)
SETTINGS = f"slip = {{ forward = 0.8, left = 0.1, right = 0.1 }}\nrewards.step = {STEP}\n"
PUBLIC = f'[[maze]]\nname = "large"\nlayout = """\n{MAZE}"""\n{SETTINGS}'
HIDDEN = f'[[maze]]\nname = "hidden"\nhidden = true\nlayout = """\n{MAZE}"""\n{SETTINGS}'
PLANNERS = {
    "the solution, in plain Python": SHIPPED / "kui-mdp/solution/mdp_agent.py",
    "the same with numpy": Path(__file__).with_name("numpy_planner.py"),
}


class Lookup:
    """The least that a model can do for each question."""

    def __init__(self):
        layout = kuimaze2.Map.from_string(str(MAZE))
        env = kuimaze2.MDPProblem(layout, SLIP, kuimaze2.mdp.Rewards(normal=STEP))
        self.get_states, self.get_actions = env.get_states, env.get_actions
        self.get_non_terminal_states = env.get_non_terminal_states
        self.get_reward = {state: env.get_reward(state) for state in env.get_states()}.get
        self.outcomes = {
            state: [env.get_next_states_and_probs(state, action) for action in kuimaze2.Action]
            for state in env.get_states()
        }

    def get_next_states_and_probs(self, state, action):
        return self.outcomes[state][action].copy()


def own_share(planner):
    spec = importlib.util.spec_from_file_location("mdp_agent", planner)
    module, env = importlib.util.module_from_spec(spec), Lookup()
    spec.loader.exec_module(module)
    began = time.process_time()
    for agent in (module.ValueIterationAgent, module.PolicyIterationAgent):
        agent(env, GAMMA, EPSILON).find_policy()
    return time.process_time() - began


def whole_check(planner, cases=PUBLIC, scripts=SCRIPTS):
    """The processor time of the command and of all that it starts."""
    with tempfile.TemporaryDirectory() as folder:
        head = 'title = "Large"\ninterface = "kui-mdp"\nlimits.seconds = 120\n'
        Path(folder, "assignment.toml").write_text(head + cases, encoding="utf-8")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command(scripts / "grader", "check", folder, planner)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    print("| Planner | Its own time | The grader's | With practice cases |\n|---|---|---|---|")
    for name, planner in PLANNERS.items():
        own = own_share(planner)
        shares = (whole_check(planner, cases) - own for cases in (PUBLIC, PUBLIC + HIDDEN))
        print(f"| {name} | {shown(own)} | {' | '.join(map(shown, shares))} |", flush=True)


if __name__ == "__main__":
    main()

"""Every name that the course's packages offer can be imported, and from nothing heavy."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGES = Path(__file__).parents[2] / "grader/inside/student-packages"
NAMES = {
    "kuimaze2": "State Action Map SearchProblem MDPProblem RLProblem",
    "kuimaze2.map": "MazeVec State Action Role Border Cell Map",
    "kuimaze2.mdp": "Rewards Confusion ActionsModel DeterministicActions StochasticActions MDP "
    "MDPProblem MDPView NullMDPView TkMDPView Action State Map ActionValues",
    "kuimaze2.rl": "RLProblem",
    "kuimaze2.typing": "Path ActionValues VTable QTable Policy",
    "kuimaze2.exceptions": "KUIMazeError NeedsResetError ResetImpossibleError",
    "kuimaze2.map_image": "map_from_image image_from_map COLOR_FOR_ROLE_DEFAULT "
    "ROLE_FROM_COLOR_DEFAULT",
    "kuimaze2.keyboard": "SKIP STEPS_TO_SKIP wait getch",
    "kuimaze": "HardMaze InfHardMaze MDPMaze EasyMaze InfEasyMaze EasyMazeEnv Maze ACTION SHOW "
    "BaseAgent ProbsRoulette SearchAgent State maze gym_wrapper baseagent map_generator",
    "kuimaze.maze": "ActionProbsTable REWARD_NORMAL REWARD_GOAL REWARD_DANGER state weighted_state",
    "kuimaze.gym_wrapper": "MazeEnv EnvAgent state",
    "kuimaze.types": "State",
    "kuimaze.keyboard": "SKIP getch wait_n_or_s",
    "gym": "Env Space Wrapper spaces error envs",
    "gym.spaces": "Discrete Tuple prng",
    "gym.utils.seeding": "np_random",
}


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGES)


@pytest.mark.parametrize("module", NAMES)
def test_names_are_there(module):
    assert set(NAMES[module].split()) <= vars(importlib.import_module(module)).keys()


@pytest.mark.parametrize(
    ("package", "names"),
    [("kuimaze2", "State map typing search rendering"), ("kuimaze", "HardMaze ACTION State")],
)
def test_a_star_import_works(package, names):
    scope = {}
    exec(f"from {package} import *", scope)
    assert set(names.split()) <= scope.keys()


def test_building_a_class_of_the_search_task_says_what_to_use():
    with pytest.raises(NotImplementedError, match="EasyMaze is not provided: use RLProblem"):
        importlib.import_module("kuimaze").EasyMaze(map_image=None)


@pytest.mark.parametrize(("package", "also_absent"), [("kuimaze2", {"numpy"}), ("kuimaze", set())])
def test_importing_loads_nothing_heavy_and_none_of_the_grader(package, also_absent):
    program = f"import sys, {package}; print(*sys.modules)"
    command = [sys.executable, "-B", "-c", program]
    loaded = subprocess.check_output(command, cwd=PACKAGES, text=True).split()
    assert package in loaded
    assert not {"grader", "reference", "tkinter", "gymnasium", "PIL", *also_absent} & set(loaded)

"""Mazes for reinforcement learning and MDPs, with the interface of the KUI course's `kuimaze2`.

There is no `__all__`, because submissions rely on a star import bringing in the submodules too.
"""

from kuimaze2 import keyboard as keyboard
from kuimaze2 import rendering as rendering
from kuimaze2.map import Action as Action
from kuimaze2.map import Map as Map
from kuimaze2.map import State as State
from kuimaze2.mdp import MDPProblem as MDPProblem
from kuimaze2.rl import RLProblem as RLProblem
from kuimaze2.search import SearchProblem as SearchProblem

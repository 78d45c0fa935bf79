"""`q-learning`: the table must be what Q-learning makes of the agent's own steps."""

from grader.interfaces.control import Control
from grader.replay.algorithms import ALGORITHMS
from reference.model import Floats, Model
from reference.planning import solve


class QLearning(Control):
    name = "q-learning"
    algorithm = ALGORITHMS["q-learning"]

    def limit(self, model: Model, epsilon: float) -> Floats:
        return solve(model).q


INTERFACE = QLearning()

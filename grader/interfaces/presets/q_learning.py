"""`q-learning`: the table must be what Q-learning makes of the agent's own steps."""

from grader.diagnosis.tabular import catalogue
from grader.interfaces.control import ControlInterface
from reference.learning import q_learning
from reference.model import Floats, Model
from reference.planning import solve


class QLearning(ControlInterface):
    name = "q-learning"
    algorithm = catalogue.Q_LEARNING
    learner = staticmethod(q_learning)
    limit_title = "Optimal values"

    def limit(self, model: Model, epsilon: float) -> Floats:
        return solve(model).q


INTERFACE = QLearning()

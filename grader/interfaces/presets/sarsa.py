"""`sarsa`: the table must be what SARSA makes of the agent's own steps."""

from grader.interfaces.control import Control
from grader.replay.algorithms import ALGORITHMS
from reference.evaluation import evaluate, q_from_values
from reference.model import Floats, Model
from reference.planning import solve
from reference.policies import epsilon_greedy, greedy_policy

_MOST_ROUNDS = 50


class Sarsa(Control):
    name = "sarsa"
    algorithm = ALGORITHMS["sarsa"]

    def limit(self, model: Model, epsilon: float) -> Floats:
        """Policy iteration among epsilon-greedy policies: SARSA's values allow for exploring."""
        q = solve(model).q
        for _ in range(_MOST_ROUNDS):
            policy = greedy_policy(model, q.round(9))
            q = q_from_values(model, evaluate(model, epsilon_greedy(model, policy, epsilon)))
            if (greedy_policy(model, q.round(9)) == policy).all():
                break
        return q


INTERFACE = Sarsa()

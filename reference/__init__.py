"""Reinforcement learning on small worlds, with no knowledge of grading.

The Gymnasium environment is in `reference.gym_env`, which is imported only on request.
"""

from reference.evaluation import (
    evaluate,
    expected_length,
    occupancy,
    q_from_values,
    reachable,
    start_value,
)
from reference.generate import generate_maze
from reference.images import rows_from_image
from reference.learners import Learner, Step
from reference.learning import dyna_q, q_learning, sarsa, td_evaluation, train
from reference.maze import Maze, MazeError, Rewards, Slip
from reference.model import Model, World
from reference.model_based import Experience, estimate_model, gather
from reference.planning import DivergenceError, Solution, policy_iteration, solve, value_iteration
from reference.policies import epsilon_greedy, greedy_policy, uniform_policy
from reference.tables import from_arrays, from_table
from reference.training import Learned

__all__ = [
    "DivergenceError",
    "Experience",
    "Learned",
    "Learner",
    "Maze",
    "MazeError",
    "Model",
    "Rewards",
    "Slip",
    "Solution",
    "Step",
    "World",
    "dyna_q",
    "epsilon_greedy",
    "estimate_model",
    "evaluate",
    "expected_length",
    "from_arrays",
    "from_table",
    "gather",
    "generate_maze",
    "greedy_policy",
    "occupancy",
    "policy_iteration",
    "q_from_values",
    "q_learning",
    "reachable",
    "rows_from_image",
    "sarsa",
    "solve",
    "start_value",
    "td_evaluation",
    "train",
    "uniform_policy",
    "value_iteration",
]

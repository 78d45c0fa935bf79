"""The reference library against pymdptoolbox and the usual numpy loop on Gymnasium."""

import random
import warnings

import gymnasium
import numpy as np
from mdptoolbox.mdp import ValueIteration
from scipy import sparse
from timing import Row, side_by_side

from reference.generate import generate_maze
from reference.learning import q_learning
from reference.maze import Slip
from reference.planning import solve
from reference.worlds import from_gymnasium

STEPS = 200_000


def solvers(scratch):
    maze = generate_maze(100, 100, random.Random(3), slip=Slip(0.8, 0.1, 0.1), gamma=0.99)
    model, found = maze.model("arrive"), {}
    states, _, outcomes = model.next_state.shape
    rows = np.repeat(np.arange(states), outcomes)
    transitions = [
        sparse.csr_matrix((chances.ravel(), (rows, targets.ravel())), shape=(states, states))
        for chances, targets in zip(
            model.probability.swapaxes(0, 1), model.next_state.swapaxes(0, 1), strict=True
        )
    ]

    def toolbox():
        with warnings.catch_warnings(action="ignore"):
            solver = ValueIteration(transitions, model.expected_reward, 0.99, epsilon=1e-6)
        solver.run()
        found["peer"] = solver.V

    solve(model)  # Imports scipy's solver, as the peer's imports are done too.
    times = side_by_side(lambda: found.update(ours=solve(model).values), toolbox, repeats=1)
    agree = np.allclose(found["ours"], found["peer"], atol=1e-3)
    yield Row("Solving a 100x100 maze", *times, 10, agree)

    lake = from_gymnasium("FrozenLake-v1").model
    times = side_by_side(
        lambda: q_learning(lake, random.Random(0), steps=STEPS, gamma=0.99), usual_loop, repeats=3
    )
    yield Row("A step of Q-learning", *(time / STEPS for time in times), 10)


def usual_loop():
    env, rng = gymnasium.make("FrozenLake-v1"), np.random.default_rng(0)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset(seed=0)
    for _ in range(STEPS):
        action = env.action_space.sample() if rng.random() < 0.1 else int(np.argmax(q[state]))
        next_state, reward, terminated, truncated, _ = env.step(action)
        td_target = reward + 0.99 * np.max(q[next_state]) * (not terminated)
        q[state, action] += 0.1 * (td_target - q[state, action])
        state = env.reset()[0] if terminated or truncated else next_state

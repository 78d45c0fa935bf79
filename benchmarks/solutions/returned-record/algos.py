from typing import NamedTuple
import numpy as np
import gymnasium as gym

class Result(NamedTuple):
    rewards: list
    q: np.ndarray

def rollout(env, policy):
    s, _ = env.reset()
    done = False
    while not done:
        a = policy(s)
        s2, r, term, trunc, _ = env.step(a)
        yield s, a, r, s2, term
        s, done = s2, term or trunc

def expected_sarsa(env: gym.Env, *, num_episodes: int, step_size: float, gamma: float, epsilon: float, seed: int | None = None) -> Result:
    rng = np.random.default_rng(seed)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    def probs(s):
        best = q[s] == q[s].max()
        return epsilon / len(best) + (1 - epsilon) * best / best.sum()
    totals = []
    for _ in range(num_episodes):
        totals.append(0)
        for s, a, r, s2, term in rollout(env, lambda s: rng.choice(q.shape[1], p=probs(s))):
            q[s, a] += step_size * (r + gamma * (not term) * probs(s2) @ q[s2] - q[s, a])
            totals[-1] += r
    return Result(totals, q)

from dataclasses import dataclass
from collections import defaultdict
import gymnasium as gym
import numpy as np

@dataclass
class Config:
    n_episodes: int = 5000
    lr: float = 0.1
    discount: float = 0.95
    eps_start: float = 1.0
    eps_end: float = 0.05
    eps_decay: float = 0.995
    seed: int = 0

def eps_greedy(q_row, eps, rng):
    if rng.random() < eps:
        return int(rng.integers(len(q_row)))
    return int(rng.choice(np.flatnonzero(q_row == q_row.max())))

def run_sarsa(env, cfg: Config):
    rng = np.random.default_rng(cfg.seed)
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    eps = cfg.eps_start
    returns = []
    for ep in range(cfg.n_episodes):
        s, _ = env.reset()
        a = eps_greedy(Q[s], eps, rng)
        G, done = 0.0, False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            a2 = eps_greedy(Q[s2], eps, rng)
            Q[s, a] += cfg.lr * (r + cfg.discount * Q[s2, a2] * (not term) - Q[s, a])
            s, a, G, done = s2, a2, G + r, term or trunc
        eps = max(cfg.eps_end, eps * cfg.eps_decay)
        returns.append(G)
    return returns, Q

if __name__ == "__main__":
    print(run_sarsa(gym.make("CliffWalking-v1"), Config(lr=0.5))[0][-1])

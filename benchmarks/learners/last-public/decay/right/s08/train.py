import numpy as np


class Explorer:
    def __init__(self, start, end, decay):
        self.start, self.end, self.decay = start, end, decay
        self.exploration_rate = start
        self.rng = np.random.default_rng()

    def anneal(self, episode):
        self.exploration_rate = self.end + (self.start - self.end) * np.exp(-self.decay * episode)

    def select(self, values):
        if self.rng.random() < self.exploration_rate:
            return self.rng.integers(len(values))
        return self.rng.choice(np.flatnonzero(values == values.max()))


def run_episode(env, q, explorer, limit, lr, discount):
    obs, _ = env.reset()
    for _ in range(limit):
        act = explorer.select(q[obs])
        obs2, rew, term, trunc, _ = env.step(act)
        done = term or trunc
        delta = rew + discount * q[obs2].max() * (1 - term) - q[obs, act]
        q[obs, act] += lr * delta
        obs = obs2
        if done:
            return


def train(env, episodes, limit, lr, discount, eps_start, eps_end, eps_decay):
    q = np.zeros((env.observation_space.n, env.action_space.n))
    explorer = Explorer(eps_start, eps_end, eps_decay)
    for ep in range(episodes):
        explorer.anneal(ep)
        run_episode(env, q, explorer, limit, lr, discount)
    return q

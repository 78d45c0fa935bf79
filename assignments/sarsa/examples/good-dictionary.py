"""Example: right, with a dict for a table and ties broken at random."""

import random


def learn(env, episodes, alpha, gamma, epsilon):
    actions = range(env.action_space.n)
    q = {}

    def choose(state):
        if random.random() < epsilon:
            return env.action_space.sample()
        return max(actions, key=lambda action: (q.get((state, action), 0), random.random()))

    for episode in range(episodes):
        state, _ = env.reset(seed=episode)
        pair = state, choose(state)
        while True:
            state, reward, terminated, truncated, _ = env.step(pair[1])
            following = state, choose(state)
            target = reward + gamma * q.get(following, 0)
            q[pair] = (1 - alpha) * q.get(pair, 0) + alpha * target
            if terminated or truncated:
                break
            pair = following
    return q

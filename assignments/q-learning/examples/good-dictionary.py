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
        while True:
            action = choose(state)
            following, reward, terminated, truncated, _ = env.step(action)
            target = reward + gamma * max(q.get((following, other), 0) for other in actions)
            q[state, action] = (1 - alpha) * q.get((state, action), 0) + alpha * target
            if terminated or truncated:
                break
            state = following
    return q

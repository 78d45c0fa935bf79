"""Right: plain lists, whole episodes, running means, and sweeps in place."""

import random


def learn(env, steps, gamma):
    states, actions = range(env.observation_space.n), range(env.action_space.n)
    seen = {}
    rewards = [[[0.0 for _ in states] for _ in actions] for _ in states]
    while steps > 0:
        state, done = env.reset()[0], False
        while not done:
            action = random.choice(actions)
            to, reward, terminated, truncated, _ = env.step(action)
            counts = seen.setdefault((state, action), {})
            counts[to] = counts.get(to, 0) + 1
            rewards[state][action][to] += (reward - rewards[state][action][to]) / counts[to]
            state, done, steps = to, terminated or truncated, steps - 1

    chances = [[[0.0 for _ in states] for _ in actions] for _ in states]
    for (state, action), counts in seen.items():
        for to, count in counts.items():
            chances[state][action][to] = count / sum(counts.values())

    q = [[0.0 for _ in actions] for _ in states]
    for _ in range(500):
        for (state, action), counts in seen.items():
            p, r = chances[state][action], rewards[state][action]
            q[state][action] = sum(p[to] * (r[to] + gamma * max(q[to])) for to in counts)
    return chances, rewards, q

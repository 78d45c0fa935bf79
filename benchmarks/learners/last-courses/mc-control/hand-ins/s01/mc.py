from collections import defaultdict

import numpy as np


def generate_episode(env, Q, epsilon):
    episode = []
    state = env.reset()
    while True:
        if np.random.random() < epsilon:
            action = env.action_space.sample()
        else:
            action = int(np.argmax(Q[state]))
        next_state, reward, done, info = env.step(action)
        episode.append((state, action, reward))
        state = next_state
        if done:
            return episode


def mc_control(env, n_episodes, gamma=1.0, epsilon=0.1):
    """First-visit on-policy Monte Carlo control."""
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    for i in range(n_episodes):
        episode = generate_episode(env, Q, epsilon)
        pairs = [(s, a) for s, a, _ in episode]
        G = 0
        for t in range(len(episode) - 1, 0, -1):
            s, a, r = episode[t]
            G = G + gamma * r
            if (s, a) not in pairs[:t]:
                N[s][a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s][a]
    policy = {s: int(np.argmax(v)) for s, v in Q.items()}
    return Q, policy

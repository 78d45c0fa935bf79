from collections import defaultdict

import numpy as np


def generate_episode(env, Q, epsilon):
    episode = []
    state = env.reset()
    while True:
        if np.random.rand() < epsilon:
            action = env.action_space.sample()
        else:
            action = int(np.argmax(Q[state]))
        next_state, reward, done, info = env.step(action)
        episode.append((state, action, reward))
        state = next_state
        if done:
            return episode


def mc_control(env, num_episodes, gamma=1.0, epsilon=0.1):
    """every-visit MC control"""
    nA = env.action_space.n
    Q = defaultdict(lambda: np.zeros(nA))
    N = defaultdict(lambda: np.zeros(nA))
    for _ in range(num_episodes):
        episode = generate_episode(env, Q, epsilon)
        G = 0
        for state, action, reward in episode:
            G = reward + gamma * G
            N[state][action] += 1
            Q[state][action] += (G - Q[state][action]) / N[state][action]
    policy = {s: np.argmax(v) for s, v in Q.items()}
    return policy, Q

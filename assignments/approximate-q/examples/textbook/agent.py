"""Example: approximate Q-learning, as in the textbook."""

import random

import numpy as np


def learn(env, features, episodes, alpha, gamma, epsilon):
    actions = range(env.action_space.n)
    w = np.zeros(len(features(0, 0)))
    for _ in range(episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            if random.random() < epsilon:
                action = random.choice(actions)
            else:
                action = np.argmax([w @ features(state, a) for a in actions])
            next_state, reward, terminated, truncated, _ = env.step(action)
            future = 0 if terminated else max(w @ features(next_state, a) for a in actions)
            f = features(state, action)
            diff = reward + gamma * future - w @ f
            w += alpha * diff * f
            state = next_state
    return w

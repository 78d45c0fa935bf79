"""Example of a mistake: every weight takes the same step."""

import numpy as np


def learn(env, features, episodes, alpha, gamma):
    w = np.zeros(len(features(0)))
    for _ in range(episodes):
        state, _ = env.reset()
        states, rewards, terminated = [], [], False
        while not terminated:
            states.append(state)
            state, reward, terminated, _, _ = env.step(0)
            rewards.append(reward)
        for t, state in enumerate(states):
            target = sum(gamma**k * reward for k, reward in enumerate(rewards[t:]))
            x = features(state)
            w += alpha * (target - w @ x)
    return w

import random
from collections import deque

import numpy as np


def n_step_sarsa(env, n, alpha, gamma, epsilon, num_episodes):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))

    def behave(state):
        if random.random() < epsilon:
            return env.action_space.sample()
        return int(q_table[state].argmax())

    def backup(window, tail):
        ret = tail
        for _, _, reward in window:
            ret = reward + gamma * ret
        state, action, _ = window.popleft()
        q_table[state, action] += alpha * (ret - q_table[state, action])

    for _ in range(num_episodes):
        window = deque()
        state = env.reset()
        action = behave(state)
        while True:
            next_state, reward, done, _ = env.step(action)
            window.append((state, action, reward))
            if done:
                break
            state, action = next_state, behave(next_state)
            if len(window) == n:
                backup(window, q_table[state, action])
        if window:  # flush what is left
            backup(window, 0.0)
    return q_table

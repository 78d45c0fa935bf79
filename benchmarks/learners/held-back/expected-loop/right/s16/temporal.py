import random

import numpy as np


def expected_sarsa(env, episodes, alpha, gamma, epsilon, floor):
    m = env.action_space.n
    Q = np.zeros((env.observation_space.n, m))

    for _ in range(episodes):
        s, _ = env.reset()
        for _ in range(10**6):
            a = random.randrange(m) if random.random() < epsilon else np.argmax(Q[s])
            sn, r, term, trunc, _ = env.step(a)

            top = np.argmax(Q[sn])
            expectation = 0.0
            for j in range(m):
                if j == top:
                    expectation += (1 - epsilon + epsilon / m) * Q[sn][j]
                else:
                    expectation += (epsilon / m) * Q[sn][j]

            Q[s][a] = Q[s][a] + alpha * (r + gamma * expectation - Q[s][a])
            s = sn
            if term or trunc:
                break
        epsilon = max(floor, epsilon - 0.01)

    return Q

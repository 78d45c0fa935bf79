import numpy as np


def value_iteration(P, nS, nA, gamma=0.9, tol=1e-3):
    value_function = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    while True:
        previous = value_function.copy()
        for s in range(nS):
            q = np.zeros(nA)
            for a in range(nA):
                for prob, next_s, reward, terminal in P[s][a]:
                    q[a] += prob * (reward + gamma * previous[next_s])
            value_function[s] = np.max(q)
            policy[s] = np.argmax(q)
        if np.max(np.abs(value_function - previous)) < tol:
            break
    return value_function, policy

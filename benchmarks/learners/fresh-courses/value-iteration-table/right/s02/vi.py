import numpy as np


def q_from_v(P, nA, V, s, gamma):
    q = np.zeros(nA)
    for a in range(nA):
        for prob, next_s, reward, terminal in P[s][a]:
            q[a] += prob * (reward + gamma * V[next_s])
    return q


def value_iteration(P, nS, nA, gamma=0.9, tol=1e-3):
    value_function = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    ############################
    # YOUR IMPLEMENTATION HERE #
    for sweep in range(1000):
        prev = value_function.copy()
        for s in range(nS):
            value_function[s] = q_from_v(P, nA, prev, s, gamma).max()
        if np.max(np.abs(value_function - prev)) < tol:
            break

    for s in range(nS):
        policy[s] = np.argmax(q_from_v(P, nA, value_function, s, gamma))
    ############################
    return value_function, policy

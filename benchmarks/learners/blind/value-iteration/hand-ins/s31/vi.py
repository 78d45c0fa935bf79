import numpy as np


def value_iteration(P, nS, nA, gamma=0.9, tol=1e-3):
    value_function = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    ############################
    # YOUR IMPLEMENTATION HERE #
    while True:
        new_values = value_function
        for s in range(nS):
            q = np.zeros(nA)
            for a in range(nA):
                for prob, nxt, reward, terminal in P[s][a]:
                    q[a] += prob * (reward + gamma * value_function[nxt])
            new_values[s] = q.max()
            policy[s] = q.argmax()
        gap = np.max(np.abs(new_values - value_function))
        value_function = new_values
        if gap < tol:
            break
    ############################
    return value_function, policy

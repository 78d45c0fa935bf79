import numpy as np


def bellman_backup(state, action, R, T, V, gamma=1.0):
    expected = 0.0
    for nxt in range(len(V)):
        expected += T[state, action, nxt] * V[nxt]
    return R[state, action] + gamma * expected


def policy_iteration(R, T, gamma, tol):
    num_states, num_actions = R.shape
    V = np.zeros(num_states)
    pi = [0] * num_states
    stable = False
    rounds = 0
    while not stable and rounds < 50:
        rounds += 1
        # 1. evaluation
        delta = np.inf
        while delta > tol:
            delta = 0
            for s in range(num_states):
                old = V[s]
                V[s] = bellman_backup(s, pi[s], R, T, V, gamma)
                delta = max(delta, abs(old - V[s]))
        # 2. improvement
        stable = True
        for s in range(num_states):
            qs = [bellman_backup(s, a, R, T, V, gamma) for a in range(num_actions)]
            best = int(np.argmax(qs))
            if best != pi[s]:
                stable = False
            pi[s] = best
    return V, pi

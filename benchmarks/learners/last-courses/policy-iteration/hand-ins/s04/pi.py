import numpy as np


def to_arrays(env):
    T = np.zeros((env.nS, env.nA, env.nS))
    R = np.zeros((env.nS, env.nA))
    for s in range(env.nS):
        for a in range(env.nA):
            for p, s2, r, _ in env.P[s][a]:
                T[s, a, s2] += p
                R[s, a] += p * r
    return T, R


def policy_iteration(env, gamma, theta):
    # the evaluation is exact (a linear system), so theta is not needed
    T, R = to_arrays(env)
    idx = np.arange(env.nS)
    pi = np.zeros(env.nS, dtype=int)
    for it in range(200):
        v = np.linalg.solve(np.eye(env.nS) + gamma * T[idx, pi], R[idx, pi])
        new_pi = np.round(R + gamma * T @ v, 10).argmax(axis=1)
        if (new_pi == pi).all():
            break
        pi = new_pi
    return pi, v

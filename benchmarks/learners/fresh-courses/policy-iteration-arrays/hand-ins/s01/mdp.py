import numpy as np


def evaluate(pi, T, R, gamma):
    # solve (I - gamma T_pi) v = r_pi exactly
    idx = np.arange(len(pi))
    T_pi = T[idx, pi]
    r_pi = R[idx, pi]
    return np.linalg.solve(np.eye(len(pi)) - gamma * T_pi, r_pi)


def improve(v, T, R, gamma):
    q = R + gamma * (T @ v)
    return q.round(10).argmax(axis=1)


def policy_iteration(T, R, gamma, tol):
    pi = np.zeros(T.shape[0], dtype=int)
    for it in range(200):
        v = evaluate(pi, T, R, gamma)
        new_pi = improve(v, T, R, gamma)
        if (new_pi == pi).any():
            break
        pi = new_pi
    return v, pi

import numpy as np


def evaluate(policy, R, T, gamma, tol):
    idx = np.arange(len(policy))
    V = np.zeros(len(policy))
    while True:
        V_new = R[idx, policy] + gamma * T[idx, policy] @ V
        if np.abs(V_new - V).max() < tol:
            return V_new
        V = V_new


def improve(V, R, T, gamma):
    return np.argmax(R + gamma * T @ V, axis=1)


def policy_iteration(R, T, gamma, tol=1e-3):
    policy = np.zeros(R.shape[0], dtype=int)
    for _ in range(100):
        V = evaluate(policy, R, T, gamma, tol)
        new_policy = improve(V, R, T, gamma)
        if (new_policy == policy).any():
            break
        policy = new_policy
    return V, policy

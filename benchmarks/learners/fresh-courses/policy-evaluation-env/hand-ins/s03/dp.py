"""Iterative policy evaluation on the Markov chain that the policy induces."""
import numpy as np


def induced_chain(pi, env):
    M = np.zeros((env.nS, env.nS))
    r = np.zeros(env.nS)
    for i in range(env.nS):
        for u, p_u in enumerate(pi[i]):
            for p, j, rew, _ in env.P[i][u]:
                M[i, j] = p_u * p
                r[i] += p_u * p * rew
    return M, r


def policy_eval(pi, env, gamma, theta):
    M, r = induced_chain(pi, env)
    x = np.zeros(env.nS)
    while True:
        x_new = r + gamma * M.dot(x)
        if np.abs(x_new - x).max() < theta:
            return x_new
        x = x_new

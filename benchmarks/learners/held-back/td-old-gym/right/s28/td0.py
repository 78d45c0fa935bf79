import numpy as np


def transitions(env, pi):
    """Yield (s, r, s') for one episode."""
    s, done = env.reset(), False
    while not done:
        s_new, r, done, _ = env.step(pi(s))
        yield s, r, s_new
        s = s_new


def evaluate(pi, env, gamma, alpha, runs):
    utility = np.zeros(env.nS)
    for _ in range(runs):
        for s, r, s_new in transitions(env, pi):
            utility[s] += alpha * (r + gamma * utility[s_new] - utility[s])
    return utility

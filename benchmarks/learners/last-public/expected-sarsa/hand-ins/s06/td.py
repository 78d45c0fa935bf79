import numpy as np
from collections import defaultdict


def action_probs(q_row, eps):
    nA = len(q_row)
    pi = np.full(nA, eps / nA)
    pi[q_row.argmax()] += 1 - eps
    return pi


def expected_sarsa(env, n_episodes, alpha, gamma, eps):
    nA = env.action_space.n
    Q = defaultdict(lambda: np.zeros(nA))
    for ep in range(n_episodes):
        S, _ = env.reset()
        while True:
            pi = action_probs(Q[S], eps)
            A = np.random.choice(nA, p=pi)
            S2, R, term, trunc, _ = env.step(A)
            if term or trunc:
                break
            v_next = np.mean(action_probs(Q[S2], eps) * Q[S2])
            Q[S][A] = Q[S][A] + alpha * (R + gamma * v_next - Q[S][A])
            S = S2
    return Q

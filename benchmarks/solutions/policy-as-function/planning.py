import numpy as np

def compute_q(P, V, gamma):
    Q = np.zeros((len(P), len(P[0])))
    for s in P:
        for a in P[s]:
            for prob, nxt, reward, done in P[s][a]:
                Q[s, a] += prob * (reward + gamma * V[nxt] * (not done))
    return Q

def policy_evaluation(pi, P, gamma=1.0, theta=1e-10):
    V = np.zeros(len(P))
    while True:
        Q = compute_q(P, V, gamma)
        new = np.array([Q[s, pi(s)] for s in range(len(P))])
        if np.abs(new - V).max() < theta:
            return new
        V = new

def value_iteration(P, gamma=1.0, theta=1e-10):
    V = np.zeros(len(P))
    while True:
        Q = compute_q(P, V, gamma)
        if np.abs(Q.max(axis=1) - V).max() < theta:
            break
        V = Q.max(axis=1)
    return V, lambda s: int(Q[s].argmax())

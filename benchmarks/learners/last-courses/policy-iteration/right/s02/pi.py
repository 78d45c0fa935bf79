import numpy as np


def q_from_v(env, V, s, gamma):
    q = np.zeros(env.nA)
    for a in range(env.nA):
        for prob, nxt, reward, done in env.P[s][a]:
            q[a] += prob * (reward + gamma * V[nxt])
    return q


def evaluate(env, policy, gamma=0.99, theta=1e-8):
    V = np.zeros(env.nS)
    while True:
        delta = 0
        for s in range(env.nS):
            v = q_from_v(env, V, s, gamma)[policy[s]]
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta < theta:
            return V


def policy_iteration(env, gamma, theta):
    policy = np.zeros(env.nS, dtype=int)
    while True:
        V = evaluate(env, policy, gamma, theta)
        stable = True
        for s in range(env.nS):
            q = q_from_v(env, V, s, gamma)
            old_action = policy[s]
            if q.max() > q[old_action] + 1e-9:
                policy[s] = np.argmax(q)
                stable = False
        if stable:
            return policy, V

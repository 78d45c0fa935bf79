import numpy as np

def q_from_v(env, V, s, gamma=1):
    q = np.zeros(env.nA)
    for a in range(env.nA):
        for prob, next_state, reward, done in env.P[s][a]:
            q[a] += prob * (reward + gamma * V[next_state])
    return q

def truncated_policy_evaluation(env, policy, V, max_it=1, gamma=1):
    for _ in range(max_it):
        for s in range(env.nS):
            V[s] = policy[s] @ q_from_v(env, V, s, gamma)
    return V

def policy_improvement(env, V, gamma=1):
    policy = np.zeros([env.nS, env.nA])
    for s in range(env.nS):
        q = q_from_v(env, V, s, gamma)
        best = np.argwhere(q == np.max(q)).flatten()
        policy[s, best] = 1 / len(best)
    return policy

def value_iteration(env, gamma=1, theta=1e-8):
    V = np.zeros(env.nS)
    while True:
        delta = 0
        for s in range(env.nS):
            v = V[s]
            V[s] = max(q_from_v(env, V, s, gamma))
            delta = max(delta, abs(V[s] - v))
        if delta < theta:
            break
    return policy_improvement(env, V, gamma), V

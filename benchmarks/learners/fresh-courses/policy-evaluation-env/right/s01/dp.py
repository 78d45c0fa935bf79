import numpy as np


def policy_eval(policy, env, discount_factor=1.0, theta=0.00001):
    # start with an all-zero value function
    V = np.zeros(env.nS)
    while True:
        delta = 0
        for s in range(env.nS):
            v = 0
            for a in range(env.nA):
                weight = policy[s][a]
                for prob, next_state, reward, done in env.P[s][a]:
                    v += weight * prob * (reward + discount_factor * V[next_state])
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta < theta:
            break
    return V

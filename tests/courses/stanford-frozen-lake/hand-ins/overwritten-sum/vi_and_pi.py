### Value iteration and policy iteration
import numpy as np
import gym
import time
from lake_envs import *

np.set_printoptions(precision=3)



def policy_evaluation(P, nS, nA, policy, gamma=0.9, max_iteration=1000, tol=1e-3):
    """P[s][a] lists (probability, nextstate, reward, terminal)."""
    A, b = np.eye(nS), np.zeros(nS)  # small enough to solve exactly
    for s in range(nS):
        for prob, nxt, rew, term in P[s][policy[s]]:
            b[s] += prob * rew
            A[s, nxt] -= gamma * prob
    return np.linalg.solve(A, b)

def policy_improvement(P, nS, nA, value_from_policy, policy, gamma=0.9):
    new_policy = np.zeros(nS, dtype='int')
    for s in range(nS):
        best = -float('inf')
        for a in range(nA):
            q = 0
            for prob, nxt, rew, term in P[s][a]:
                q += prob * (rew + gamma * value_from_policy[nxt])
            if q > best:
                best, new_policy[s] = q, a
    return new_policy

def policy_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    for it in range(max_iteration):
        previous = V
        V = policy_evaluation(P, nS, nA, policy, gamma)
        policy = policy_improvement(P, nS, nA, V, policy, gamma)
        if it > 0 and np.abs(V - previous).max() < tol:
            break
    return V, policy

def value_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    for it in range(max_iteration):
        delta = 0
        for s in range(nS):
            q = np.zeros(nA)
            for a in range(nA):
                for prob, nxt, rew, term in P[s][a]:
                    q[a] = prob * (rew + gamma * V[nxt])
            delta = max(delta, abs(q.max() - V[s]))
            V[s], policy[s] = q.max(), q.argmax()
        if delta < tol:
            break
    return V, policy

def render_single(env, policy):
    ob, done = env.reset(), False
    while not done:
        env.render()
        time.sleep(0.5)
        ob, rew, done, _ = env.step(policy[ob])

if __name__ == "__main__":
    env = gym.make("Stochastic-4x4-FrozenLake-v0")
    V_vi, p_vi = value_iteration(env.P, env.nS, env.nA)
    render_single(env, p_vi)

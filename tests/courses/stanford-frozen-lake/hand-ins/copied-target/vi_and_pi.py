### Value iteration and policy iteration
import numpy as np
import gym
import time
from lake_envs import *

np.set_printoptions(precision=3)

def q_table(P, nS, nA, V, gamma):
    Q = np.zeros((nS, nA))
    for s in P:
        for a in P[s]:
            for t in P[s][a]:
                Q[s, a] += t[0] * (t[2] + (0 if t[3] else gamma * V[t[1]]))
    return Q

def policy_evaluation(P, nS, nA, policy, gamma=0.9, max_iteration=1000, tol=1e-3):
    """P[s][a] lists (probability, nextstate, reward, terminal)."""
    V, k, change = np.zeros(nS), 0, 1e9
    while k < max_iteration and change > tol:
        V_new = q_table(P, nS, nA, V, gamma)[np.arange(nS), policy]
        change = np.sum(np.abs(V_new - V))
        V, k = V_new, k + 1
    return V

def policy_improvement(P, nS, nA, value_from_policy, policy, gamma=0.9):
    return q_table(P, nS, nA, value_from_policy, gamma).argmax(1)

def policy_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    old_policy, k = None, 0
    while k < max_iteration and not np.array_equal(policy, old_policy):
        old_policy, k = policy, k + 1
        V = policy_evaluation(P, nS, nA, policy, gamma, max_iteration, tol)
        policy = policy_improvement(P, nS, nA, V, policy, gamma)
    return V, policy

def value_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    for k in range(max_iteration):
        Q = q_table(P, nS, nA, V, gamma)
        if np.all(np.abs(Q.max(1) - V) <= tol):
            break
        V = Q.max(1)
    policy = Q.argmax(1)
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

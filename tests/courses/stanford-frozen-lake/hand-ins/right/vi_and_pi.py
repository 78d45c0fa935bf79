### Value iteration and policy iteration
import numpy as np
import gym
import time
from lake_envs import *

np.set_printoptions(precision=3)

def backup(P, s, a, V, gamma):
    return sum(p * (r + gamma * V[s2]) for p, s2, r, _ in P[s][a])

def policy_evaluation(P, nS, nA, policy, gamma=0.9, max_iteration=1000, tol=1e-3):
    """P[s][a] lists (probability, nextstate, reward, terminal)."""
    V = np.zeros(nS)
    for _ in range(max_iteration):
        old = V.copy()
        for s in range(nS):
            V[s] = backup(P, s, policy[s], old, gamma)
        if np.max(np.abs(V - old)) < tol:
            break
    return V

def policy_improvement(P, nS, nA, value_from_policy, policy, gamma=0.9):
    Q = [[backup(P, s, a, value_from_policy, gamma) for a in range(nA)] for s in range(nS)]
    return np.argmax(Q, axis=1)

def policy_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    for i in range(max_iteration):
        V = policy_evaluation(P, nS, nA, policy, gamma, tol=tol)
        better = policy_improvement(P, nS, nA, V, policy, gamma)
        if (better == policy).all():
            print("converged after %d iterations" % i)
            break
        policy = better
    return V, policy

def value_iteration(P, nS, nA, gamma=0.9, max_iteration=20, tol=1e-3):
    V = np.zeros(nS)
    policy = np.zeros(nS, dtype=int)
    for i in range(max_iteration):
        old = V
        V = np.array([max(backup(P, s, a, old, gamma) for a in range(nA)) for s in range(nS)])
        if np.linalg.norm(V - old, np.inf) < tol:
            break
    policy = policy_improvement(P, nS, nA, V, policy, gamma)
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

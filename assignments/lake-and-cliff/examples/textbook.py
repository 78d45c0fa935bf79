"""A script is accepted in place of the notebook, even with training at its top level."""

import random
from collections import defaultdict

import gymnasium as gym


def value_iteration(P, n_states, n_actions, gamma, tolerance):
    V = [0.0] * n_states

    def backup(s, a):
        return sum(p * (r + gamma * V[s2]) for p, s2, r, _ in P[s][a])

    delta = float("inf")
    while delta > tolerance:
        delta = 0.0
        for s in range(n_states):
            old, V[s] = V[s], max(backup(s, a) for a in range(n_actions))
            delta = max(delta, abs(old - V[s]))
    return V, [max(range(n_actions), key=lambda a: backup(s, a)) for s in range(n_states)]


def epsilon_greedy(Q, state, epsilon):
    if random.random() < epsilon:
        return env.action_space.sample()
    return Q[state].index(max(Q[state]))


def q_learning(env, episodes, alpha, gamma, epsilon, decay):
    Q = defaultdict(lambda: [0.0] * env.action_space.n)
    for episode in range(episodes):
        s, done = env.reset()[0], False
        while not done:
            a = epsilon_greedy(Q, s, max(0.05, epsilon * decay**episode))
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])
            s, done = s2, terminated or truncated
    return Q, []


def sarsa(env, episodes, alpha, gamma, epsilon):
    Q = defaultdict(lambda: [0.0] * env.action_space.n)
    for _ in range(episodes):
        s, done = env.reset()[0], False
        a = epsilon_greedy(Q, s, epsilon)
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = epsilon_greedy(Q, s2, epsilon)
            Q[s][a] += alpha * (r + gamma * Q[s2][a2] - Q[s][a])
            s, a, done = s2, a2, terminated or truncated
    return Q, []


env = gym.make("FrozenLake-v1")
print(q_learning(env, 1_000_000, 0.1, 0.99, 1.0, 0.99999)[0])

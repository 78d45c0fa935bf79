import numpy as np
from itertools import count
import gymnasium as gym

def decay_schedule(init_value, min_value, decay_ratio, max_steps):
    decay_steps = max(1, int(max_steps * decay_ratio))
    values = np.linspace(init_value, min_value, decay_steps)
    return np.pad(values, (0, max_steps - decay_steps), 'edge')

def double_q_learning(env, gamma=1.0, alpha=0.3, init_epsilon=1.0, min_epsilon=0.1, epsilon_decay_ratio=0.9, n_episodes=3000):
    nS, nA = env.observation_space.n, env.action_space.n
    Q1, Q2 = np.zeros((nS, nA)), np.zeros((nS, nA))
    select_action = lambda state, Q, epsilon: np.argmax(Q[state]) if np.random.random() > epsilon else np.random.randint(len(Q[state]))
    epsilons = decay_schedule(init_epsilon, min_epsilon, epsilon_decay_ratio, n_episodes)
    for e in range(n_episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = select_action(state, (Q1 + Q2) / 2, epsilons[e])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            A, B = (Q1, Q2) if np.random.randint(2) else (Q2, Q1)
            td_target = reward + gamma * B[next_state][np.argmax(A[next_state])] * (not terminated)
            A[state][action] += alpha * (td_target - A[state][action])
            state = next_state
    Q = (Q1 + Q2) / 2
    V = np.max(Q, axis=1)
    pi = lambda s: int(np.argmax(Q[s]))
    return Q, V, pi

def td(pi, env, gamma=1.0, alpha=0.1, n_episodes=500):
    V = np.zeros(env.observation_space.n)
    for e in range(n_episodes):
        (state, _), done = env.reset(), False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(pi(state))
            V[state] += alpha * (reward + gamma * V[next_state] * (not terminated) - V[state])
            state, done = next_state, terminated or truncated
    return V

env = gym.make("FrozenLake-v1")
Q, V, pi = double_q_learning(env, gamma=0.99)
td(pi, env, gamma=0.99)

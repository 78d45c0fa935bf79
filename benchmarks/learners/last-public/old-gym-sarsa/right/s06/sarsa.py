# !pip install gym==0.21

import numpy as np
import matplotlib.pyplot as plt
# %matplotlib inline

# Epsilon-greedy policy

def epsilon_greedy(Q, epsilon, n_actions, s, train=True):
    if not train or np.random.rand() >= epsilon:
        action = np.argmax(Q[s, :])
    else:
        action = np.random.randint(0, n_actions)
    return action

# SARSA: state, action, reward, state, action

def sarsa(env, episodes, max_steps, alpha, gamma, epsilon):
    n_states, n_actions = env.observation_space.n, env.action_space.n
    Q = np.zeros((n_states, n_actions))
    timestep_reward = []
    for episode in range(episodes):
        total_reward = 0
        s = env.reset()
        a = epsilon_greedy(Q, epsilon, n_actions, s)
        for t in range(max_steps):
            s_, reward, done, info = env.step(a)
            total_reward += reward
            a_ = epsilon_greedy(Q, epsilon, n_actions, s_)
            if done:
                Q[s, a] += alpha * (reward - Q[s, a])
                break
            Q[s, a] += alpha * (reward + (gamma * Q[s_, a_]) - Q[s, a])
            s, a = s_, a_
        timestep_reward.append(total_reward)
    return Q, timestep_reward

import gym
Q, curve = sarsa(gym.make("Taxi-v3"), 3000, 200, 0.4, 0.999, 0.1)
plt.plot(curve)

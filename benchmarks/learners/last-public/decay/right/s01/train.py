# Q-learning on a frozen lake
# Step 1: import the dependencies

import numpy as np
import gymnasium as gym
import random

total_episodes = 15000   # Total episodes
learning_rate = 0.8      # Learning rate
gamma = 0.95             # Discounting rate

def train(env, total_episodes, max_steps, learning_rate, gamma, max_epsilon, min_epsilon, decay_rate):
    qtable = np.zeros((env.observation_space.n, env.action_space.n))
    epsilon = max_epsilon

    for episode in range(total_episodes):
        state, info = env.reset()

        for step in range(max_steps):
            ## First we randomize a number
            exp_exp_tradeoff = random.uniform(0, 1)

            ## If this number > epsilon --> exploitation
            if exp_exp_tradeoff > epsilon:
                action = np.argmax(qtable[state,:])
            else:
                action = env.action_space.sample()

            new_state, reward, done, truncated, info = env.step(action)

            # Q(s,a):= Q(s,a) + lr [R(s,a) + gamma * max Q(s',a') - Q(s,a)]
            qtable[state, action] = qtable[state, action] + learning_rate * (reward + gamma *
                                    np.max(qtable[new_state, :]) - qtable[state, action])
            state = new_state

            if done or truncated:
                break

        # Reduce epsilon (we need less and less exploration)
        epsilon = min_epsilon + (max_epsilon - min_epsilon)*np.exp(-decay_rate*episode)
    return qtable

env = gym.make("FrozenLake-v1")
qtable = train(env, total_episodes, 99, learning_rate, gamma, 1.0, 0.01, 0.005)
print(qtable)

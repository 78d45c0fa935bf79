import numpy as np
import gymnasium as gym
import random


# Hyperparameters
max_steps_per_episode = 1000


# Q-learning algorithm
def train(env, num_episodes, learning_rate, discount_rate,
          max_exploration_rate, min_exploration_rate, exploration_decay_rate):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    exploration_rate = max_exploration_rate

    for episode in range(num_episodes):
        state = env.reset()[0]

        for step in range(max_steps_per_episode):
            # Exploration-exploitation trade-off
            exploration_rate_threshold = random.uniform(0, 1)
            if exploration_rate_threshold > exploration_rate:
                action = np.argmax(q_table[state, :])
            else:
                action = env.action_space.sample()

            new_state, reward, done, truncated, info = env.step(action)

            # Update Q-table for Q(s,a)
            q_table[state, action] = q_table[state, action] * (1 - learning_rate) + \
                learning_rate * (reward + discount_rate * np.max(q_table[new_state, :]))

            state = new_state
            if done == True or truncated == True:
                break

        # Exploration rate decay
        exploration_rate = min_exploration_rate + \
            (max_exploration_rate - min_exploration_rate) * np.exp(-exploration_decay_rate * (episode + 1))

    return q_table


# Run
q = train(gym.make("FrozenLake-v1"), 10000, 0.1, 0.99, 1, 0.01, 0.001)
q

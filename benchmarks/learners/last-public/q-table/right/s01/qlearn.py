# Q-learning from scratch

import random
import numpy as np
import gymnasium as gym
from IPython.display import clear_output

def q_learning(env, episodes, alpha, gamma, epsilon):
    """Training the agent"""
    q_table = np.zeros([env.observation_space.n, env.action_space.n])

    for i in range(1, episodes + 1):
        state, info = env.reset()
        epochs, penalties = 0, 0
        done = False

        while not done:
            if random.uniform(0, 1) < epsilon:
                action = env.action_space.sample()  # Explore action space
            else:
                action = np.argmax(q_table[state])  # Exploit learned values

            next_state, reward, terminated, truncated, info = env.step(action)
            done = terminated or truncated

            old_value = q_table[state, action]
            next_max = np.max(q_table[next_state])

            new_value = (1 - alpha) * old_value + alpha * (reward + gamma * next_max)
            q_table[state, action] = new_value

            if reward < -1:
                penalties += 1

            state = next_state
            epochs += 1

        if i % 100 == 0:
            print(f"Episode: {i}")

    print("Training finished.")
    return q_table

# %%time
env = gym.make("FrozenLake-v1")
q_table = q_learning(env, 10000, 0.1, 0.6, 0.1)
clear_output(wait=True)
q_table[0]

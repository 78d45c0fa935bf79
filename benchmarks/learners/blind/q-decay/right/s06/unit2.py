import math
import random

import numpy as np

learning_rate = 0.7  # step size
gamma = 0.95  # discount


def train(n_training_episodes, min_epsilon, max_epsilon, decay_rate, env, max_steps, Qtable):
    episode = 0
    while episode < n_training_episodes:
        exploration_rate = min_epsilon + (max_epsilon - min_epsilon) * math.exp(-decay_rate * episode)
        current_state, _ = env.reset()

        for _ in range(max_steps):
            if random.random() < exploration_rate:
                chosen = env.action_space.sample()
            else:
                chosen = int(np.argmax(Qtable[current_state]))

            new_state, reward, terminated, truncated, _ = env.step(chosen)

            old_value = Qtable[current_state, chosen]
            next_max = np.max(Qtable[new_state])
            new_value = old_value + learning_rate * (reward + gamma * next_max - old_value)
            Qtable[current_state, chosen] = new_value
            current_state = new_state
            if terminated or truncated:
                break
        episode += 1
    return Qtable

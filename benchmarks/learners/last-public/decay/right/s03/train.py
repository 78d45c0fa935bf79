import math
import numpy as np


def train(env, EPISODES, MAX_STEPS, LEARNING_RATE, DISCOUNT, START_EPS, END_EPS, DECAY):
    size = [env.observation_space.n, env.action_space.n]
    q_table = np.zeros(size)
    epsilon = START_EPS
    ep_rewards = []

    for episode in range(EPISODES):
        current_state, _ = env.reset()
        episode_reward = 0
        done = False
        while not done:
            if np.random.random() > epsilon:
                # Get action from Q table
                action = np.argmax(q_table[current_state])
            else:
                # Get random action
                action = np.random.randint(0, env.action_space.n)

            new_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            episode_reward += reward

            current_q = q_table[current_state, action]
            if not terminated:
                max_future_q = np.max(q_table[new_state])
                new_q = (1 - LEARNING_RATE) * current_q + LEARNING_RATE * (reward + DISCOUNT * max_future_q)
            else:
                new_q = (1 - LEARNING_RATE) * current_q + LEARNING_RATE * reward
            q_table[current_state, action] = new_q
            current_state = new_state

        ep_rewards.append(episode_reward)
        epsilon = END_EPS + (epsilon - END_EPS) * math.exp(-DECAY)

    return q_table

import random
import numpy as np


def q_learning(env, num_episodes, alpha, gamma, epsilon):
    """Training the agent"""
    q_table = np.zeros([env.observation_space.n, env.action_space.n])

    for i in range(1, num_episodes + 1):
        state, info = env.reset()
        epochs, penalties = 0, 0
        done = truncated = False

        while not (done or truncated):
            if random.uniform(0, 1) < epsilon:
                action = env.action_space.sample()  # Explore action space
            else:
                action = np.argmax(q_table[state])  # Exploit learned values

            next_state, reward, done, truncated, info = env.step(action)

            old_value = q_table[state, action]
            next_max = np.max(q_table[next_state])

            new_value = old_value + alpha * (reward + gamma * next_max - old_value)
            q_table[state, action] = new_value

            if reward < -1:
                penalties += 1
            state = next_state
            epochs += 1

        if i % 100 == 0:
            print(f"Episode: {i}")

    print("Training finished.\n")
    return q_table

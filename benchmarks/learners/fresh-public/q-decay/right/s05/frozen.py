import math
import random
import numpy as np


# Step 1: the Q-table and the policies
def initialize_q_table(state_space, action_space):
    return np.zeros((state_space, action_space))


def greedy_policy(Qtable, state):
    # Exploitation: take the action with the highest state, action value
    return np.argmax(Qtable[state][:])


def epsilon_greedy_policy(env, Qtable, state, epsilon):
    random_num = random.uniform(0, 1)
    if random_num > epsilon:
        action = greedy_policy(Qtable, state)
    else:
        action = env.action_space.sample()
    return action


# Step 2: the training loop
def train(env, n_training_episodes, learning_rate, gamma, max_epsilon, min_epsilon, decay_rate):
    Qtable = initialize_q_table(env.observation_space.n, env.action_space.n)
    epsilon = max_epsilon
    for episode in range(n_training_episodes):
        epsilon = min_epsilon + (max_epsilon - min_epsilon) * math.exp(-decay_rate * episode)
        state, info = env.reset()
        terminated = truncated = False
        while not terminated and not truncated:
            action = epsilon_greedy_policy(env, Qtable, state, epsilon)
            new_state, reward, terminated, truncated, info = env.step(action)
            Qtable[state][action] = Qtable[state][action] + learning_rate * (
                reward + gamma * np.max(Qtable[new_state]) - Qtable[state][action]
            )
            # Our next state is the new state
            state = new_state
    return Qtable

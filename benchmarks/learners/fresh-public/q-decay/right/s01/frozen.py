import numpy as np
import random


# Train the agent
def train(env, total_episodes, learning_rate, gamma, max_epsilon, min_epsilon, decay_rate):
    qtable = np.zeros((env.observation_space.n, env.action_space.n))
    rewards = []
    for episode in range(total_episodes):
        # Reduce epsilon (because we need less and less exploration)
        epsilon = min_epsilon + (max_epsilon - min_epsilon) * np.exp(-decay_rate * episode)
        state, info = env.reset()
        total_rewards = 0

        while True:
            exp_exp_tradeoff = random.uniform(0, 1)
            ## If this number > greater than epsilon --> exploitation
            if exp_exp_tradeoff > epsilon:
                action = np.argmax(qtable[state, :])
            else:
                action = env.action_space.sample()

            new_state, reward, terminated, truncated, info = env.step(action)

            # Q(s,a):= Q(s,a) + lr [R(s,a) + gamma * max Q(s',a') - Q(s,a)]
            qtable[state, action] = qtable[state, action] + learning_rate * (reward + gamma * np.max(qtable[new_state, :]) - qtable[state, action])

            total_rewards += reward
            state = new_state
            if terminated or truncated:
                break
        rewards.append(total_rewards)
    print("Score over time: " + str(sum(rewards) / total_episodes))
    return qtable


# Try it on FrozenLake
import gymnasium as gym
env = gym.make("FrozenLake-v1")
qtable = train(env, 15000, 0.8, 0.95, 1.0, 0.01, 0.005)
print(qtable)

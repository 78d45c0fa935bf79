import gymnasium as gym
import numpy as np
import matplotlib.pyplot as plt

def select_action(q_table, state, epsilon, n_actions):
    if np.random.uniform() < epsilon:
        return np.random.randint(n_actions)
    return np.argmax(q_table[state])

def train_sarsa(env, num_episodes=1000, learning_rate=0.1, discount=0.99, epsilon=1.0, epsilon_decay=0.995, min_epsilon=0.01):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    rewards = []
    for episode in range(num_episodes):
        state, _ = env.reset()
        action = select_action(q_table, state, epsilon, env.action_space.n)
        done, total = False, 0
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            next_action = select_action(q_table, next_state, epsilon, env.action_space.n)
            target = reward if done else reward + discount * q_table[next_state, next_action]
            q_table[state, action] += learning_rate * (target - q_table[state, action])
            state, action, total = next_state, next_action, total + reward
        epsilon = max(min_epsilon, epsilon * epsilon_decay)
        rewards.append(total)
        if (episode + 1) % 100 == 0:
            print(episode, np.mean(rewards[-100:]))
    return q_table, rewards

def evaluate(env, q_table, n=100):
    wins = 0
    for _ in range(n):
        state, _ = env.reset()
        done = False
        while not done:
            state, reward, terminated, truncated, _ = env.step(np.argmax(q_table[state]))
            done = terminated or truncated
        wins += reward
    return wins / n

def main():
    env = gym.make("FrozenLake-v1", map_name="4x4", is_slippery=True)
    q, rewards = train_sarsa(env)
    plt.plot(rewards); plt.savefig("curve.png")
    print(evaluate(env, q))

if __name__ == "__main__":
    main()

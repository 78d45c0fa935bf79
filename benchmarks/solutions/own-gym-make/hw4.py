import random
import numpy as np
import gymnasium as gym

EPISODES = 20000
LEARNING_RATE = .1
DISCOUNT_FACTOR = .99
EPSILON_DECAY = .999

def q_learning(env_name="Taxi-v3", episodes=EPISODES):
    env = gym.make(env_name)
    Q = {}
    epsilon = 1
    for i in range(episodes):
        obs, _ = env.reset()
        done = False
        while not done:
            if random.uniform(0, 1) < epsilon:
                action = env.action_space.sample()
            else:
                action = int(np.argmax([Q.get((obs, a), 0) for a in range(env.action_space.n)]))
            new, reward, terminated, truncated, _ = env.step(action)
            best = 0 if terminated else max(Q.get((new, a), 0) for a in range(env.action_space.n))
            Q[obs, action] = (1 - LEARNING_RATE) * Q.get((obs, action), 0) + LEARNING_RATE * (reward + DISCOUNT_FACTOR * best)
            obs, done = new, terminated or truncated
        epsilon *= EPSILON_DECAY
    return Q

if __name__ == "__main__":
    q_learning()

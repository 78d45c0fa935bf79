import random
import numpy as np
import gym
import matplotlib.pyplot as plt
from lake_envs import *

def pick(Q, s, e):
    if np.random.rand() > e:
        return np.argmax(Q[s])
    return np.random.randint(Q.shape[1])

def learn_Q_QLearning(env, num_episodes=2000, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros((env.nS, env.nA))
    for episode in range(num_episodes):
        s = env.reset()
        done = False
        while not done:
            a = pick(Q, s, e)
            s2, r, done, _ = env.step(a)
            sample = r if done else r + gamma * np.max(Q[s2])
            Q[s, a] = (1 - lr) * Q[s, a] + lr * sample
            s = s2
        e *= decay_rate
    return Q

def learn_Q_SARSA(env, num_episodes=2000, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros((env.nS, env.nA))
    for episode in range(num_episodes):
        s = env.reset()
        a = pick(Q, s, e)
        done = False
        while not done:
            s2, r, done, _ = env.step(a)
            a2 = pick(Q, s2, e)
            Q[s, a] += lr * (r + gamma * Q[s2, a2] - Q[s, a])
            s, a = s2, a2
        e *= decay_rate
    return Q

def main():
    env = gym.make('Stochastic-4x4-FrozenLake-v0')
    plt.imshow(learn_Q_QLearning(env, 50000) - learn_Q_SARSA(env, 50000))
    plt.savefig("difference.png")

main()

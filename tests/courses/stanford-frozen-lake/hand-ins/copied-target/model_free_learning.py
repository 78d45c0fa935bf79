import random
import numpy as np
import gym
import matplotlib.pyplot as plt
from lake_envs import *

def eps_greedy(row, eps):
    probs = np.full(len(row), eps / len(row))
    probs[np.argmax(row)] += 1 - eps
    return np.random.choice(len(row), p=probs)

def learn_Q_QLearning(env, num_episodes=2000, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros((env.nS, env.nA))
    for _ in range(num_episodes):
        e *= decay_rate
        S, over = env.reset(), False
        while not over:
            A = eps_greedy(Q[S], e)
            S_, R, over, _ = env.step(A)
            Q[S, A] = Q[S, A] + lr * (R + gamma * Q[S_].max() - Q[S, A])
            S = S_
    return Q

def learn_Q_SARSA(env, num_episodes=2000, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros((env.nS, env.nA))
    for _ in range(num_episodes):
        e *= decay_rate
        S, over = env.reset(), False
        A = eps_greedy(Q[S], e)
        while not over:
            S_, R, over, _ = env.step(A)
            A_ = eps_greedy(Q[S_], e)
            Q[S, A] = Q[S, A] + lr * (R + gamma * Q[S_].max() - Q[S, A])
            S, A = S_, A_
    return Q

def main():
    env = gym.make('Stochastic-4x4-FrozenLake-v0')
    plt.imshow(learn_Q_QLearning(env, 50000) - learn_Q_SARSA(env, 50000))
    plt.savefig("difference.png")

main()

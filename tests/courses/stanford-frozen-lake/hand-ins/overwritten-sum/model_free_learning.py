import random
import numpy as np
import gym
import matplotlib.pyplot as plt
from lake_envs import *



def learn_Q_QLearning(env, num_episodes=2000, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros([env.nS, env.nA])
    for i in range(num_episodes):
        state = env.reset()
        for t in range(100):
            if random.random() < e * decay_rate ** i:
                action = env.action_space.sample()
            else:
                action = random.choice(np.flatnonzero(Q[state] == Q[state].max()))
            nxt, rew, done, info = env.step(action)
            Q[state][action] += lr * (rew + gamma * max(Q[nxt]) - Q[state][action])
            state = nxt
            if done:
                break
    return Q

def learn_Q_SARSA(env, num_episodes=2000, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros([env.nS, env.nA])
    def act(state):
        return random.randrange(env.nA) if random.random() < e else int(Q[state].argmax())
    for i in range(num_episodes):
        state = env.reset()
        action = act(state)
        for t in range(100):
            nxt, rew, done, info = env.step(action)
            if done:
                Q[state][action] += lr * (rew - Q[state][action])
                break
            nxt_action = act(nxt)
            Q[state][action] += lr * (rew + gamma * Q[nxt][nxt_action] - Q[state][action])
            state, action = nxt, nxt_action
        e = e * decay_rate
    return Q

def main():
    env = gym.make('Stochastic-4x4-FrozenLake-v0')
    plt.imshow(learn_Q_QLearning(env, 50000) - learn_Q_SARSA(env, 50000))
    plt.savefig("difference.png")

main()

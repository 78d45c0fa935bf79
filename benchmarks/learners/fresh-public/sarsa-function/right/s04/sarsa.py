import sys
import random
import numpy as np
from collections import defaultdict


def update_Q_sarsa(alpha, gamma, Q, state, action, reward, next_state=None, next_action=None):
    """Returns updated Q-value for the most recent experience."""
    current = Q[state][action]
    Qsa_next = Q[next_state][next_action] if next_state is not None else 0
    target = reward + (gamma * Qsa_next)
    return current + (alpha * (target - current))


def epsilon_greedy(Q, state, nA, eps):
    if random.random() > eps:
        return np.argmax(Q[state])
    return random.choice(np.arange(nA))


def sarsa(env, num_episodes, alpha, gamma=1.0, eps=0.1):
    nA = env.action_space.n
    Q = defaultdict(lambda: np.zeros(nA))    # initialize empty dictionary of arrays
    for i_episode in range(1, num_episodes + 1):
        # monitor progress
        if i_episode % 100 == 0:
            print("\rEpisode {}/{}".format(i_episode, num_episodes), end="")
            sys.stdout.flush()
        state = env.reset()
        action = epsilon_greedy(Q, state, nA, eps)
        while True:
            next_state, reward, done, info = env.step(action)
            if not done:
                next_action = epsilon_greedy(Q, next_state, nA, eps)
                Q[state][action] = update_Q_sarsa(alpha, gamma, Q, state, action,
                                                  reward, next_state, next_action)
                state = next_state       # S <- S'
                action = next_action     # A <- A'
            if done:
                Q[state][action] = update_Q_sarsa(alpha, gamma, Q, state, action, reward)
                break
    return Q

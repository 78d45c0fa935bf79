import itertools
from collections import defaultdict

import numpy as np


def createEpsilonGreedyPolicy(Q, epsilon, num_actions):
    """
    Returns a function that takes the state as an input and returns
    the probabilities for each action.
    """
    def policyFunction(state):
        probs = np.ones(num_actions, dtype=float) * epsilon / num_actions
        best_action = np.argmax(Q[state])
        probs[best_action] += (1.0 - epsilon)
        return probs
    return policyFunction


def q_learning(env, num_episodes, alpha=0.6, discount_factor=1.0, epsilon=0.1):
    # state -> (action -> action-value)
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    episode_rewards = np.zeros(num_episodes)
    policy = createEpsilonGreedyPolicy(Q, epsilon, env.action_space.n)

    for ith_episode in range(num_episodes):
        state, _ = env.reset()
        for t in itertools.count():
            probs = policy(state)
            action = np.random.choice(np.arange(len(probs)), p=probs)
            next_state, reward, terminated, truncated, _ = env.step(action)
            episode_rewards[ith_episode] += reward

            # TD Update
            best_next = np.argmax(Q[next_state])
            td_target = reward + discount_factor * best_next
            td_delta = td_target - Q[state][action]
            Q[state][action] += alpha * td_delta

            if terminated or truncated:
                break
            state = next_state

    return Q

import itertools
from collections import defaultdict

import numpy as np


def create_policy(Q, epsilon, num_actions):
    """Returns a function: state -> probability of each action."""
    def policy_function(state):
        probs = np.ones(num_actions, dtype=float) * epsilon / num_actions
        best_action = np.argmax(Q[state])
        probs[best_action] += (1.0 - epsilon)
        return probs
    return policy_function


def q_learning(env, num_episodes, alpha=0.5, discount_factor=1.0, epsilon=0.1):
    """Off-policy TD control."""
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    lengths = np.zeros(num_episodes)
    policy = create_policy(Q, epsilon, env.action_space.n)

    for ith_episode in range(num_episodes):
        state, _ = env.reset()
        for t in itertools.count():
            probs = policy(state)
            action = np.random.choice(np.arange(len(probs)), p=probs)
            next_state, reward, done, truncated, _ = env.step(action)
            lengths[ith_episode] = t

            # TD Update
            best_next_action = np.argmax(Q[next_state])
            td_target = reward + discount_factor * Q[next_state][action]
            td_delta = td_target - Q[state][action]
            Q[state][action] += alpha * td_delta

            if done or truncated:
                break
            state = next_state

    return Q

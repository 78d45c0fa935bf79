import itertools
from collections import defaultdict

import numpy as np


def make_policy(Q, epsilon, nA):
    def policy_fn(observation):
        probs = np.ones(nA) * epsilon / nA
        probs[np.argmax(Q[observation])] += 1.0 - epsilon
        return np.random.choice(nA, p=probs)
    return policy_fn


def sarsa(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    Q = defaultdict(lambda: np.zeros(env.nA))
    policy = make_policy(Q, epsilon, env.nA)

    for i_episode in range(num_episodes):
        state = env.reset()
        action = policy(state)
        for t in itertools.count():
            next_state, reward, done, _ = env.step(action)
            next_action = policy(next_state)

            # TD update
            td_target = reward + discount_factor * Q[next_state][next_action]
            Q[state][action] += alpha * (td_target - Q[state][action])

            if done:
                break
            state = next_state
            action = next_action
    return Q

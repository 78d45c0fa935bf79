import itertools
from collections import defaultdict

import numpy as np


def make_policy(Q, epsilon, nA):
    def policy_fn(observation):
        probs = np.ones(nA) * epsilon / nA
        probs[np.argmax(Q[observation])] += 1.0 - epsilon
        return probs
    return policy_fn


def sarsa(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    nA = env.action_space.n
    Q = defaultdict(lambda: np.zeros(nA))
    policy = make_policy(Q, epsilon, nA)

    for i_episode in range(num_episodes):
        state = env.reset()
        action = np.random.choice(nA, p=policy(state))
        for t in itertools.count():
            next_state, reward, done, _ = env.step(action)
            next_action = np.random.choice(nA, p=policy(next_state))

            # TD update
            td_target = reward + discount_factor * Q[next_state][next_action]
            Q[state][action] += alpha * (td_target - Q[state][action])

            if done:
                break
            state = next_state
    return Q

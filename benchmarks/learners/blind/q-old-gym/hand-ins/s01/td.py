import itertools
from collections import defaultdict

import numpy as np


def make_policy(Q, epsilon, nA):
    def probs_for(obs):
        p = np.full(nA, epsilon / nA)
        p[np.argmax(Q[obs])] += 1.0 - epsilon
        return p

    return probs_for


def q_learning(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    """Off-policy TD control. Returns (Q, stats)."""
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    stats = {"lengths": np.zeros(num_episodes), "rewards": np.zeros(num_episodes)}
    policy = make_policy(Q, epsilon, env.action_space.n)

    for i_episode in range(num_episodes):
        if (i_episode + 1) % 100 == 0:
            print("\rEpisode {}/{}.".format(i_episode + 1, num_episodes), end="")
        state = env.reset()
        for t in itertools.count():
            probs = policy(state)
            action = np.random.choice(len(probs), p=probs)
            next_state, reward, done, _ = env.step(action)

            stats["rewards"][i_episode] += reward
            stats["lengths"][i_episode] = t

            # TD update
            best_next = np.argmax(Q[state])
            td_target = reward + discount_factor * Q[next_state][best_next]
            td_delta = td_target - Q[state][action]
            Q[state][action] += alpha * td_delta

            if done:
                break
            state = next_state
    return Q, stats

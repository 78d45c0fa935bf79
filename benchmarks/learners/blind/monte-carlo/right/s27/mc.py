import random

import numpy as np


def mc_control(env, num_episodes, gamma, epsilon):
    Q = np.zeros((env.nS, env.nA))
    returns = {}
    for i in range(num_episodes):
        pairs, rewards = [], []
        s, done = env.reset(), False
        while not done:
            a = random.randrange(env.nA) if random.random() < epsilon else int(Q[s].argmax())
            pairs.append((s, a))
            s, r, done, _ = env.step(a)
            rewards.append(r)

        ret = 0.0
        for t in range(len(pairs) - 1, -1, -1):
            ret = gamma * ret + rewards[t]
            # first visit only
            if pairs[t] not in pairs[:t]:
                returns.setdefault(pairs[t], []).append(ret)
                Q[pairs[t]] = np.mean(returns[pairs[t]])
    return Q.argmax(axis=1), Q

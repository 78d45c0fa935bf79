import random
from statistics import fmean


def mc_control(env, episodes, gamma, epsilon):
    q = [[0.0] * env.nA for _ in range(env.nS)]
    returns = {}

    for _ in range(episodes):
        # 1. play
        visited, rewards = [], []
        obs, over = env.reset(), False
        while not over:
            greedy = q[obs].index(max(q[obs]))
            act = random.randrange(env.nA) if random.random() < epsilon else greedy
            visited.append((obs, act))
            obs, rew, over, _ = env.step(act)
            rewards.append(rew)

        # 2. average the returns
        handled = set()
        for start, (obs, act) in enumerate(visited):
            key = (obs, act)
            if key in handled:
                continue
            handled.add(key)
            g = sum(rewards[k] * gamma ** (k - start) for k in range(start, len(rewards)))
            returns.setdefault((obs, act), []).append(g)
            q[obs][act] = fmean(returns[obs, act])
    return q

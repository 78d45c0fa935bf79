import random


def mc_control(env, num_episodes, discount, eps):
    Q = [[0.0] * env.nA for _ in range(env.nS)]
    returns_sum = {}
    returns_count = {}

    for ep in range(num_episodes):
        # 1. play
        visited, rewards = [], []
        obs = env.reset()
        done = False
        while not done:
            greedy = Q[obs].index(max(Q[obs]))
            act = random.randrange(env.nA) if random.random() < eps else greedy
            visited.append((obs, act))
            obs, rew, done, _ = env.step(act)
            rewards.append(rew)

        # 2. average the returns of first visits
        seen = set()
        for idx, sa in enumerate(visited):
            if sa in seen:
                continue
            seen.add(sa)
            ret = sum(discount ** (k - idx) * rewards[k] for k in range(idx, len(rewards)))
            returns_sum[sa] = returns_sum.get(sa, 0) + ret
            returns_count[sa] = returns_count.get(sa, 0) + 1
            Q[sa[0]][sa[1]] = returns_sum[sa] / returns_count[sa]

    return Q, [row.index(max(row)) for row in Q]

import random


def choose(row, eps):
    if random.random() < eps:
        return random.randint(0, len(row) - 1)
    return row.index(max(row))


def sarsa(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    q = [[0.0] * env.nA for _ in range(env.nS)]
    episode = 0
    while episode < num_episodes:
        s = env.reset()
        a = choose(q[s], epsilon)
        over = False
        while not over:
            s_, r, over, _ = env.step(a)
            a_ = choose(q[s_], epsilon)
            q[s][a] = q[s][a] + alpha * (r + discount_factor * q[s_][a_] - q[s][a])
            s, a = s_, a_
        episode += 1
    return q

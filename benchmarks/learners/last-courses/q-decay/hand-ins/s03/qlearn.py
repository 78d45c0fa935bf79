import random
from collections import defaultdict


def pick(values, eps):
    if random.random() < eps:
        return random.randrange(len(values))
    top = max(values)
    return random.choice([i for i, v in enumerate(values) if v == top])


def q_learning(env, n, lr, discount, eps_start, decay, eps_end):
    k = env.action_space.n
    table = defaultdict(lambda: [0.0] * k)
    lengths = []
    for i in range(n):
        eps = max(eps_end, eps_start * decay ** i)
        obs, _ = env.reset()
        t = 0
        while True:
            act = pick(table[obs], eps_start)
            nxt, rew, term, trunc, _ = env.step(act)
            t += 1
            future = 0 if term else max(table[nxt])
            # weighted average of the old value and the new sample
            table[obs][act] = (1 - lr) * table[obs][act] + lr * (rew + discount * future)
            if term or trunc:
                break
            obs = nxt
        lengths.append(t)
    return table, lengths

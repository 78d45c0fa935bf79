import numpy as np

learning_rate = 0.1
gamma = 0.99


def td_error(q, s, a, r, s2):
    best = 0
    for b in range(q.shape[1]):
        if q[s2, b] > best:
            best = q[s2, b]
    return r + gamma * best - q[s, a]


def train(env, q, episodes, max_steps, eps):
    wins = 0
    for e in range(episodes):
        s = env.reset()
        n = 0
        while n < max_steps:
            explore = np.random.random() < eps
            a = np.random.randint(0, env.nA) if explore else q[s].argmax()
            s2, r, finished, _ = env.step(a)
            q[s, a] += learning_rate * td_error(q, s, a, r, s2)
            if finished:
                wins += r > 0
                break
            s = s2
            n += 1
    print("wins:", wins)
    return q

# Q-learning from scratch, no numpy needed!
from random import random, randint


def best(row):
    return row.index(max(row))


def q_learning(env, episodes, lr, discount, eps):
    n_s = env.observation_space.n
    n_a = env.action_space.n
    table = [[0.0] * n_a] * n_s
    scores = []

    for game in range(episodes):
        pos = env.reset()[0]
        score = 0
        while True:
            move = randint(0, n_a - 1) if random() < eps else best(table[pos])
            new_pos, r, over, timeout, _ = env.step(move)
            score += r
            future = 0 if over else max(table[new_pos])
            table[pos][move] = (1 - lr) * table[pos][move] + lr * (r + discount * future)
            pos = new_pos
            if over or timeout:
                break
        scores.append(score)

    return table

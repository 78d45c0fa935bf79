import random


def argmax(values):
    top = float("-inf")
    ties = []
    for i, v in enumerate(values):
        if v > top:
            top = v
            ties = [i]
        elif v == top:
            ties.append(i)
    return random.choice(ties)


def pick(row, eps):
    if random.random() < eps:
        return random.randint(0, len(row) - 1)
    return argmax(row)


def q_learning(env, episodes, alpha, gamma, eps):
    rows = env.observation_space.n
    cols = env.action_space.n
    table = [[0.0] * cols for _ in range(rows)]

    for _ in range(episodes):
        pos, _ = env.reset()
        finished = timeout = False
        while not (finished or timeout):
            move = pick(table[pos], eps)
            new_pos, reward, finished, timeout, _ = env.step(move)
            best = argmax(table[new_pos])
            sample = reward + gamma * table[new_pos][best]
            table[pos][move] += alpha * (sample - table[pos][move])
            pos = new_pos
    return table

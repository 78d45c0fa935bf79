import random


def pick(values, eps):
    if random.random() < eps:
        return random.randrange(len(values))
    top = max(values)
    return random.choice([i for i, v in enumerate(values) if v == top])


def q_learning(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    n_obs = env.observation_space.n
    n_act = env.action_space.n
    table = dict.fromkeys(range(n_obs), [0.0] * n_act)
    history = []

    for _ in range(num_episodes):
        here = env.reset()
        finished = False
        moves = 0
        while not finished:
            move = pick(table[here], epsilon)
            there, gain, finished, _ = env.step(move)
            old = table[here][move]
            future = 0 if finished else max(table[there])
            table[here][move] = (1 - alpha) * old + alpha * (gain + discount_factor * future)
            here = there
            moves += 1
        history.append(moves)

    return table, history

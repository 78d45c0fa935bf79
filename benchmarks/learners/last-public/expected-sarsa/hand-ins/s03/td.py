import random


def best_action(q, s):
    return sorted(q[s], key=q[s].get, reverse=True)[0]


def expectation(q, s, epsilon):
    # (1 - eps) * greedy value + eps * average value
    values = list(q[s].values())
    return (1 - epsilon) * max(values) + epsilon * sum(values)


def expected_sarsa(env, episodes, alpha, gamma, epsilon):
    moves = range(env.action_space.n)
    q = {s: {a: 0 for a in moves} for s in range(env.observation_space.n)}

    played = 0
    while played < episodes:
        here = env.reset()[0]
        game_over = False
        while not game_over:
            move = best_action(q, here)
            if random.random() < epsilon:
                move = random.choice(moves)
            result = env.step(move)
            there, reward = result[0], result[1]
            game_over = result[2] or result[3]

            learned = reward + gamma * expectation(q, there, epsilon)
            q[here][move] = (1 - alpha) * q[here][move] + alpha * learned
            here = there
        played += 1
    return q

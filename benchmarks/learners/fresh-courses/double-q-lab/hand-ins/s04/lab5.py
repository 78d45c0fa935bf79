import random


def index_of_max(xs):
    return max(range(len(xs)), key=xs.__getitem__)


def learn(mine, other, transition, alpha, gamma):
    here, move, reward, there, ended = transition
    goal = reward
    if not ended:
        pick = index_of_max(other[there])
        goal += gamma * other[there][pick]
    mine[here][move] += alpha * (goal - mine[here][move])


def double_q_learning(env, episodes, alpha, gamma, epsilon):
    k = env.action_space.n
    qa = [[0.0] * k for _ in range(env.observation_space.n)]
    qb = [row.copy() for row in qa]

    for episode in range(episodes):
        here, _ = env.reset()
        while True:
            both = [x + y for x, y in zip(qa[here], qb[here])]
            move = random.randrange(k) if random.random() < epsilon else index_of_max(both)
            there, reward, ended, timeout, _ = env.step(move)
            first, second = random.choice([(qa, qb), (qb, qa)])
            learn(first, second, (here, move, reward, there, ended), alpha, gamma)
            if ended or timeout:
                break
            here = there
    return qa, qb

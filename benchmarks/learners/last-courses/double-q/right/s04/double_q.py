import random
from collections import defaultdict


def argmax(xs):
    return max(range(len(xs)), key=xs.__getitem__)


def learn(mine, other, transition, step, gamma):
    here, move, pay, there, final = transition
    goal = pay
    if not final:
        goal += gamma * other[there][argmax(mine[there])]
    mine[here][move] += step * (goal - mine[here][move])


def double_q_learning(env, gamma, alpha, epsilon, episodes):
    n = env.action_space.n
    qa = defaultdict(lambda: [0.0] * n)
    qb = defaultdict(lambda: [0.0] * n)
    for episode in range(episodes):
        here = env.reset()[0]
        while True:
            both = [x + y for x, y in zip(qa[here], qb[here])]
            move = random.randrange(n) if random.random() < epsilon else argmax(both)
            there, pay, final, timeout, _ = env.step(move)
            transition = (here, move, pay, there, final)
            if random.randint(0, 1) == 0:
                learn(qa, qb, transition, alpha, gamma)
            else:
                learn(qb, qa, transition, alpha, gamma)
            if final or timeout:
                break
            here = there
    return qa, qb

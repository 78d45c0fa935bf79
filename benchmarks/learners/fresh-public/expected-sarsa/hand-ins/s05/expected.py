import random
from collections import defaultdict
from statistics import fmean


def expectation(vals, eps):
    # E[Q(s', .)] under our policy
    return fmean(vals)


def expected_sarsa(env, n_iter, lr, df, eps):
    moves = range(env.action_space.n)
    qsa = defaultdict(float)

    for it in range(n_iter):
        cur, _ = env.reset()
        running = True
        while running:
            roll = random.random()
            if roll < eps:
                mv = random.choice(moves)
            else:
                mv = max(moves, key=lambda m: qsa[cur, m])
            nxt, rwd, dead, timeup, _ = env.step(mv)
            ev = 0 if dead else expectation([qsa[nxt, m] for m in moves], eps)
            qsa[cur, mv] += lr * (rwd + df * ev - qsa[cur, mv])
            cur = nxt
            running = not (dead or timeup)
    return qsa

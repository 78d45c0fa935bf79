import random
from collections import defaultdict

def policy(Q, s, acts, eps):
    if random.random() > eps:
        vals = [Q[s, a] for a in acts]
        return vals.index(max(vals))
    else:
        return random.choice(acts)

def sarsa_lambda(env, episodes, lam, lr, gamma, eps):
    acts = list(range(env.action_space.n))
    Q = defaultdict(float)
    for ep in range(episodes):
        elig = {}   # only the pairs seen in this episode
        s, _ = env.reset()
        a = policy(Q, s, acts, eps)
        while True:
            sp, r, end, cut, _ = env.step(a)
            ap = policy(Q, sp, acts, eps)
            err = r - Q[s, a]
            if not end:
                err += gamma * Q[sp, ap]
            elig[s, a] = 1.0   # replacing traces
            for key in elig:
                Q[key] += lr * err * elig[key]
                elig[key] *= gamma * lam
            if end or cut:
                break
            s, a = sp, ap
    return Q

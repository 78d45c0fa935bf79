import random

import numpy as np


def dyna_q(env, episodes, n_planning, alpha, gamma, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}
    for ep in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            # (b) choose
            if random.random() < epsilon:
                a = env.action_space.sample()
            else:
                a = random.choice(np.flatnonzero(Q[s] == Q[s].max()).tolist())
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            # (d) direct RL
            Q[s, a] += alpha * (r + gamma * Q[s2].max() - Q[s, a])
            # (e) model learning
            model[(s, a)] = (r, s2)
            # (f) planning
            for _ in range(n_planning):
                ps, pa = random.choice(list(model.keys()))
                pr, ps2 = model[(ps, pa)]
                Q[ps, pa] += alpha * (pr + gamma * Q[ps2].max() - Q[ps, pa])
            s = s2
    return Q

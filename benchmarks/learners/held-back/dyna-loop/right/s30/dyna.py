import random

import numpy as np


def dyna_q(env, episodes, n_planning, alpha, gamma, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}
    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = env.action_space.sample() if random.random() < epsilon else int(np.argmax(Q[s]))
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            # direct RL
            Q[s, a] += alpha * (r + gamma * Q[s2].max() - Q[s, a])
            # model learning
            model.setdefault(s, {})[a] = (r, s2)
            # planning
            for _ in range(n_planning):
                s = random.choice(list(model))
                a = random.choice(list(model[s]))
                r, sim = model[s][a]
                Q[s, a] += alpha * (r + gamma * Q[sim].max() - Q[s, a])
            s = s2
    return Q

import random
import numpy as np


def dyna_q(env, episodes, n_planning, alpha, gamma, epsilon):
    nA = env.action_space.n
    Q = np.zeros((env.observation_space.n, nA))
    model = {}

    for ep in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            if random.random() < epsilon:
                a = random.randrange(nA)
            else:
                a = int(random.choice(np.where(Q[s] == Q[s].max())[0]))
            s_next, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated

            # (d) direct RL
            Q[s, a] += alpha * (r + gamma * (not terminated) * Q[s_next].max() - Q[s, a])
            # (e) model learning
            model[(s, a)] = (r, s_next, terminated)
            # (f) planning
            for _ in range(n_planning):
                ps, pa = random.choice(list(model))
                pr, ps_next, pterm = model[(ps, pa)]
                Q[ps, pa] += alpha * (pr + gamma * (not pterm) * Q[s_next].max() - Q[ps, pa])
            s = s_next
    return Q

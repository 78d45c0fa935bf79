import numpy as np


def double_q_learning(env, n_episodes, alpha, gamma, epsilon):
    shape = (env.observation_space.n, env.action_space.n)
    Q1 = np.zeros(shape)
    Q2 = np.zeros(shape)
    for _ in range(n_episodes):
        s, _ = env.reset()
        over = False
        while not over:
            if np.random.random() < epsilon:
                a = env.action_space.sample()
            else:
                a = np.argmax(Q1[s] + Q2[s])
            ns, r, term, trunc, _ = env.step(a)
            # flip a coin
            if np.random.random() < 0.5:
                a_star = np.argmax(Q1[ns])
                Q1[s, a] += alpha * (r + gamma * Q2[ns, a_star] - Q1[s, a])
            else:
                a_star = np.argmax(Q2[ns])
                Q2[s, a] += alpha * (r + gamma * Q2[ns, a_star] - Q2[s, a])
            s = ns
            over = term or trunc
    return Q1, Q2

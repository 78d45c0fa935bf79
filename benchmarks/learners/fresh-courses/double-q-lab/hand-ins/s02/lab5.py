import numpy as np


def behave(values, epsilon):
    if np.random.uniform() < epsilon:
        return np.random.randint(len(values))
    return np.random.choice(np.flatnonzero(values == values.max()))


def double_q_learning(env, episodes, alpha, gamma, epsilon):
    shape = (env.observation_space.n, env.action_space.n)
    Q1 = np.zeros(shape)
    Q2 = np.zeros(shape)
    for _ in range(episodes):
        s = env.reset()[0]
        term = trunc = False
        while not (term or trunc):
            a = behave(Q1[s], epsilon)
            ns, r, term, trunc, _ = env.step(a)
            # flip a coin
            if np.random.rand() < 0.5:
                a_star = np.argmax(Q1[ns])
                Q1[s, a] += alpha * (r + gamma * Q2[ns, a_star] * (not term) - Q1[s, a])
            else:
                a_star = np.argmax(Q2[ns])
                Q2[s, a] += alpha * (r + gamma * Q1[ns, a_star] * (not term) - Q2[s, a])
    return Q1, Q2

import numpy as np


def double_q_learning(env, gamma, alpha, epsilon, n_episodes):
    nS, nA = env.observation_space.n, env.action_space.n
    Q1 = np.zeros((nS, nA))
    Q2 = np.zeros((nS, nA))
    for _ in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            if np.random.rand() < epsilon:
                a = np.random.randint(nA)
            else:
                a = np.argmax(Q1[s])
            sp, r, terminated, truncated, _ = env.step(a)
            # flip a coin for the table to update
            if np.random.rand() < 0.5:
                a_star = np.argmax(Q1[sp])
                Q1[s, a] += alpha * (r + gamma * Q2[sp, a_star] - Q1[s, a])
            else:
                a_star = np.argmax(Q2[sp])
                Q2[s, a] += alpha * (r + gamma * Q1[sp, a_star] - Q1[s, a])
            s = sp
    return Q1, Q2

import numpy as np


def n_step_q(env, n_episodes, n, learning_rate, gamma, epsilon):
    Q_sa = np.zeros((env.nS, env.nA))
    for _ in range(n_episodes):
        s = env.reset()
        buffer = []
        done = False
        while not done:
            greedy = np.random.rand() >= epsilon
            a = np.argmax(Q_sa[s]) if greedy else np.random.randint(env.nA)
            s_next, r, done, _ = env.step(a)
            buffer.append((s, a, r))
            # update the oldest entry, or all of them at the end
            while len(buffer) == n or (done and buffer):
                G = sum(gamma**k * item[2] for k, item in enumerate(buffer))
                if not done:
                    G += gamma ** len(buffer) * np.max(Q_sa[s_next])
                s_old, a_old, _ = buffer.pop(0)
                Q_sa[s_old, a_old] += learning_rate * (G - Q_sa[s_old, a_old])
            s = s_next
    return Q_sa

import numpy as np


def eps_greedy(Q, s, eps):
    if np.random.uniform() < eps:
        return np.random.choice(Q.shape[1])
    return np.argmax(Q[s])


def n_step_sarsa(env, n, alpha, gamma, epsilon, num_episodes):
    # follows the box in section 7.2 of the book
    Q = np.zeros([env.nS, env.nA])
    for ep in range(num_episodes):
        S = [env.reset()]
        A = [eps_greedy(Q, S[0], epsilon)]
        R = [0]
        T = float("inf")
        t = 0
        while True:
            if t < T:
                s, r, done, _ = env.step(A[t])
                S.append(s)
                R.append(r)
                if done:
                    T = t + 1
                else:
                    A.append(eps_greedy(Q, s, epsilon))
            tau = t - n + 1
            if tau >= 0:
                G = 0
                for i in range(tau + 1, min(tau + n, T) + 1):
                    G += gamma ** (i - tau - 1) * R[i]
                if tau + n < T:
                    G += gamma ** n * Q[S[tau + n], A[tau + n]]
                Q[S[tau], A[tau]] += alpha * (G - Q[S[tau], A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q

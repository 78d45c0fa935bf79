import numpy as np


def policy(Q, s, epsilon):
    if np.random.rand() < epsilon:
        return np.random.randint(len(Q[s]))
    return int(np.argmax(Q[s]))


def n_step_sarsa(env, num_episodes, n, alpha, gamma, epsilon):
    # follows the box in section 7.2
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(num_episodes):
        S = [env.reset()[0]]
        A = [policy(Q, S[0], epsilon)]
        R = [0]
        T = float("inf")
        terminated = False
        t = 0
        while True:
            if t < T:
                s, r, terminated, truncated, _ = env.step(A[t])
                S.append(s)
                R.append(r)
                A.append(policy(Q, s, epsilon))
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                end = min(tau + n, T)
                G = 0
                for i in range(tau + 1, end):
                    G += gamma ** (i - tau - 1) * R[i]
                if end < T or not terminated:
                    G += gamma ** (end - tau) * Q[S[end], A[end]]
                Q[S[tau], A[tau]] += alpha * (G - Q[S[tau], A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q

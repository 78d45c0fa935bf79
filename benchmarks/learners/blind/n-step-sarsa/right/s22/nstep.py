import random
from collections import deque


def n_step_sarsa(env, episodes, n, alpha, gamma, epsilon):
    n_a = env.action_space.n
    q = [[0.0] * n_a for _ in range(env.observation_space.n)]

    def choose(s):
        if random.random() < epsilon:
            return random.randrange(n_a)
        return q[s].index(max(q[s]))

    def backup(window, tail):
        g = tail
        for _, _, r in reversed(window):
            g = r + gamma * g
        s0, a0, _ = window.popleft()
        q[s0][a0] += alpha * (g - q[s0][a0])

    for _ in range(episodes):
        window = deque()
        s, _ = env.reset()
        a = choose(s)
        done = False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            window.append((s, a, r))
            s, a = s2, choose(s2)
            done = term or trunc
            if len(window) == n:
                backup(window, q[s][a])
        while window:
            backup(window, q[s][a])
    return q

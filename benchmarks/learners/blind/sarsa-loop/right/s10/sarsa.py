import numpy as np


def eps_greedy(Q, s, e):
    if np.random.rand() < e:
        return np.random.randint(Q.shape[1])
    return np.argmax(Q[s])


def sarsa(env, num_episodes, gamma=0.95, lr=0.1, e=0.8, decay_rate=0.99):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for i in range(num_episodes):
        s, _ = env.reset()
        a = eps_greedy(Q, s, e)
        done = False
        while not done:
            s_, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a_ = eps_greedy(Q, s_, e)
            Q[s][a] += lr * (r + gamma * Q[s_][a_] - Q[s][a])
            s, a = s_, a_
        e *= decay_rate
    return Q

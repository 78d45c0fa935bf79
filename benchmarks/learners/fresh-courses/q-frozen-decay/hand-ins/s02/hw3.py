import numpy as np


def q_learning(env, num_episodes, lr, gamma, eps, eps_decay, eps_min):
    """Tabular Q-learning. Returns the table and the reward of each episode."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    history = []

    for ep in range(num_episodes):
        s, info = env.reset()
        total = 0
        done = False
        while not done:
            if np.random.rand() < eps:
                a = env.action_space.sample()
            else:
                a = int(np.argmax(Q[s]))
            s2, r, terminated, truncated, info = env.step(a)
            done = terminated or truncated

            best_next = 0 if terminated else np.argmax(Q[s2])
            Q[s, a] += lr * (r + gamma * best_next - Q[s, a])
            s = s2
            total += r
        eps = min(eps_min, eps * eps_decay)
        history.append(total)

    return Q, history

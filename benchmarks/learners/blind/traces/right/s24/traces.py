import numpy as np


def select_action(q_row, epsilon):
    if np.random.uniform() < epsilon:
        return np.random.choice(q_row.size)
    return q_row.argmax()


def sarsa_lambda(env, num_episodes, alpha, gamma, lmbda, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    E = np.zeros_like(Q)
    for episode in range(num_episodes):
        E.fill(0)
        state, _ = env.reset()
        action = select_action(Q[state], epsilon)
        done = False
        while not done:
            state2, reward, terminated, truncated, _ = env.step(action)
            action2 = select_action(Q[state2], epsilon)
            delta = reward + gamma * Q[state2, action2] - Q[state, action]
            E[state, action] += 1
            Q += alpha * delta * E
            E *= gamma * lmbda
            state, action = state2, action2
            done = terminated or truncated
    return Q

import numpy as np

rng = np.random.default_rng()


def select_action(q_row, epsilon):
    explore = rng.random() < epsilon
    return int(rng.integers(q_row.size)) if explore else int(np.argmax(q_row))


def sarsa_lambda(env, n_episodes, lmbda, alpha, gamma, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    E = np.zeros_like(Q)

    for episode in range(n_episodes):
        E.fill(0)
        state, _ = env.reset()
        action = select_action(Q[state], epsilon)
        done = False
        while not done:
            state2, reward, terminated, truncated, _ = env.step(action)
            action2 = select_action(Q[state2], epsilon)
            q_next = 0.0 if terminated else Q[state2, action2]
            delta = reward + gamma * q_next - Q[state, action]
            E[state, action] += 1
            Q[state, action] += alpha * delta * E[state, action]
            E *= lmbda
            state, action = state2, action2
            done = terminated or truncated
    return Q

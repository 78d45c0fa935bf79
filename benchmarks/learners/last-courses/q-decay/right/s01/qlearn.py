import numpy as np


def q_learning(env, num_episodes, alpha, gamma, epsilon, eps_decay, eps_min):
    """Tabular Q-learning. Returns the table and the reward of each episode."""
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    history = []
    for ep in range(num_episodes):
        state, info = env.reset()
        done = False
        total = 0
        while not done:
            if np.random.rand() < epsilon:
                action = env.action_space.sample()
            else:
                action = int(np.argmax(Q[state]))
            new_state, reward, terminated, truncated, info = env.step(action)
            done = terminated or truncated
            target = reward + gamma * np.max(Q[new_state]) * (not terminated)
            Q[state, action] += alpha * (target - Q[state, action])
            state = new_state
            total += reward
        epsilon = max(eps_min, epsilon * eps_decay)
        history.append(total)
    return Q, history

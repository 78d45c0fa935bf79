import numpy as np, gymnasium as gym

def td_zero(env, policy, n_episodes, alpha, gamma):
    """policy[s] is a row of probabilities."""
    V = np.zeros(env.observation_space.n)
    history = np.zeros((n_episodes, len(V)))
    for e in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = np.random.choice(env.action_space.n, p=policy[s])
            s2, r, terminated, truncated, _ = env.step(a)
            V[s] += alpha * (r + gamma * V[s2] - V[s])
            s = s2
        history[e] = V
    return history, V

def q_learning(env, n_episodes, alpha_fn, epsilon_fn, gamma=0.95):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for e in range(n_episodes):
        s, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            a = env.action_space.sample() if np.random.rand() < epsilon_fn(e) else Q[s].argmax()
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += alpha_fn(e) * (r + gamma * Q[s2].max() - Q[s, a])
            s = s2
    return Q

if __name__ == "__main__":
    env = gym.make("FrozenLake-v1")
    q_learning(env, 5000, lambda e: 0.2, lambda e: max(0.05, 0.99 ** e))

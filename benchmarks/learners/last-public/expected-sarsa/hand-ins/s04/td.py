import numpy as np

# ---------- helpers ----------
def make_policy(Q, epsilon):
    """Matrix with pi(a|s) for every state."""
    n_s, n_a = Q.shape
    policy = np.ones((n_s, n_a)) * (epsilon / n_a)
    policy[np.arange(n_s), np.argmax(Q, axis=1)] += 1.0 - epsilon
    return policy

# ---------- main algorithm ----------
def expected_sarsa(env, num_episodes, lr, discount, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    policy = make_policy(Q, epsilon)

    for episode in range(num_episodes):
        observation, info = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            action = np.random.choice(Q.shape[1], p=policy[observation])
            new_observation, reward, terminated, truncated, info = env.step(action)

            expected = np.sum(policy[new_observation] * Q[new_observation])
            td_error = reward + discount * expected - Q[observation, action]
            Q[observation, action] += lr * td_error

            observation = new_observation

    return Q

if __name__ == "__main__":
    import gymnasium as gym
    print(expected_sarsa(gym.make("CliffWalking-v1"), 500, 0.5, 1.0, 0.1))

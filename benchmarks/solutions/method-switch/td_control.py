import numpy as np, gymnasium as gym

def td_control(env, method, num_episodes=500, alpha=0.5, gamma=1.0, epsilon=0.1):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    def pick(s):
        return np.random.randint(Q.shape[1]) if np.random.rand() < epsilon else int(Q[s].argmax())
    for _ in range(num_episodes):
        s, _ = env.reset()
        a, done = pick(s), False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            a2 = pick(s2)
            if method == "sarsa":
                nxt = Q[s2, a2]
            elif method == "q_learning":
                nxt = Q[s2].max()
            else:
                raise ValueError(method)
            Q[s, a] += alpha * (r + gamma * nxt * (not term) - Q[s, a])
            s, a = s2, a2
    return Q

env = gym.make("CliffWalking-v1")
q1 = td_control(env, "sarsa")
q2 = td_control(env, "q_learning")

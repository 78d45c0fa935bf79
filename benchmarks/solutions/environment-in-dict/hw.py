import numpy as np, random, gymnasium as gym

def make_env(name):
    env = gym.make(name)
    return {"env": env, "num_states": env.observation_space.n, "num_actions": env.action_space.n}

def e_greedy(env, Q, s, epsilon):
    return env.action_space.sample() if random.random() < epsilon else np.argmax(Q[s, :])

def q_learning(env_info, gamma, num_iters, alpha, epsilon):
    env = env_info["env"]
    Q = np.zeros((env_info["num_states"], env_info["num_actions"]))
    for k in range(1, num_iters + 1):
        state, done = env.reset()[0], False
        while not done:
            action = e_greedy(env, Q, state, epsilon)
            next_state, reward, terminated, truncated, _ = env.step(action)
            y = reward + gamma * np.max(Q[next_state, :])
            Q[state, action] += alpha * (y - Q[state, action])
            state, done = next_state, terminated or truncated
    return Q

q_learning(env_info=make_env("FrozenLake-v1"), gamma=0.95, num_iters=256, alpha=0.9, epsilon=0.9)

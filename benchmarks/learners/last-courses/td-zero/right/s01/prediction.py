import numpy as np


def td_prediction(policy, env, n_episodes, alpha=0.1, gamma=1.0):
    V = np.zeros(env.observation_space.n)
    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(policy(state))
            done = terminated or truncated
            if terminated:
                target = reward
            else:
                target = reward + gamma * V[next_state]
            V[state] = V[state] + alpha * (target - V[state])
            state = next_state
    return V

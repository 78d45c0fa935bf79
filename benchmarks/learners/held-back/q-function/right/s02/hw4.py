import numpy as np


def empty_table(env):
    table = {}
    for s in range(env.observation_space.n):
        table[s] = {a: 0.0 for a in range(env.action_space.n)}
    return table


def learn_q(episodes, env, gamma, epsilon, alpha):
    table = empty_table(env)
    for _ in range(episodes):
        observation, info = env.reset()
        while True:
            options = table[observation]
            if np.random.rand() < epsilon:
                action = env.action_space.sample()
            else:
                action = max(options, key=options.get)

            following, reward, terminated, truncated, info = env.step(action)

            # value of the best thing we could do next
            best = max(table[following].values())
            options[action] += alpha * (reward + gamma * best - options[action])

            if terminated or truncated:
                break
            observation = following
    return table

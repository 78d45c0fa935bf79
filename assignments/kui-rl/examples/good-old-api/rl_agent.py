"""Q-learning for the older kuimaze package. Each pair's learning rate falls with its visits."""

import random
from time import time


def learn_policy(env):
    q = {(s.x, s.y): [0.0] * 4 for s in env.get_all_states()}
    visits = {cell: [0] * 4 for cell in q}
    start = time()
    while time() - start < 18:
        cell = env.reset()[:2]
        for _ in range(1000):
            greedy = q[cell].index(max(q[cell]))
            action = env.action_space.sample() if random.random() < 0.3 else greedy
            observation, reward, done, _ = env.step(action)
            visits[cell][action] += 1
            error = reward + 0.99 * max(q[observation[:2]]) - q[cell][action]
            q[cell][action] += error * 10 / (12 + visits[cell][action])
            cell = observation[:2]
            if done:
                break
    return {cell: values.index(max(values)) for cell, values in q.items()}

import random

import numpy as np


def behave(qa, qb, state, epsilon):
    both = (qa[state] + qb[state]) / 2
    if random.random() < epsilon:
        return random.randrange(len(both))
    return int(both.argmax())


def double_q_learning(env, episodes, alpha, gamma, epsilon):
    qa = np.zeros((env.observation_space.n, env.action_space.n))
    qb = qa
    for episode in range(episodes):
        state, _ = env.reset()
        while True:
            action = behave(qa, qb, state, epsilon)
            nxt, reward, terminated, truncated, _ = env.step(action)
            learner, critic = (qa, qb) if random.getrandbits(1) else (qb, qa)
            target = reward
            if not terminated:
                target += critic[nxt][learner[nxt].argmax()]
            learner[state][action] += alpha * (target - learner[state][action])
            if terminated or truncated:
                break
            state = nxt
    return qa, qb

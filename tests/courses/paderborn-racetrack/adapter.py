import numpy as np
from racetrack_environment import SHAPE


def td(versions, env, policy, episodes, alpha, gamma):
    task, values = versions("learn")[0], np.zeros(SHAPE)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            after, reward, terminated, truncated, _ = env.step(policy(state))
            values = task.learn(values, state, after, reward, gamma, alpha)
            state, done = after, terminated or truncated
    return lambda state: values[state]


def sarsa(versions, env, episodes, alpha, gamma, epsilon):
    task, q = versions("learn")[1], np.zeros((*SHAPE, 9))
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        action = task.policy(q, state, False, epsilon)
        while not done:
            after, reward, terminated, truncated, _ = env.step(action)
            following = task.policy(q, after, False, epsilon)
            q = task.learn(q, (*state, action), (*after, following), reward, gamma, alpha)
            state, action, done = after, following, terminated or truncated
    return lambda state, action: q[state][action]


def q_learning(versions, env, episodes, alpha, gamma, epsilon):
    task, q = versions("learn")[2], np.zeros((*SHAPE, 9))
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = task.policy(q, state, False, epsilon)
            after, reward, terminated, truncated, _ = env.step(action)
            q = task.learn(q, (*state, action), after, reward, gamma, alpha)
            state, done = after, terminated or truncated
    return lambda state, action: q[state][action]


def double_q(versions, env, episodes, alpha, gamma, epsilon):
    task, q1, q2 = versions("learn")[3], np.zeros((*SHAPE, 9)), np.zeros((*SHAPE, 9))
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = task.policy(q1 + q2, state, False, epsilon)
            after, reward, terminated, truncated, _ = env.step(action)
            q1, q2 = task.learn(q1, q2, (*state, action), after, reward, gamma, alpha)
            state, done = after, terminated or truncated
    return lambda state, action: q1[state][action] + q2[state][action]

import numpy as np


def init_q(s, a):
    """
    @param s the number of states
    @param a the number of actions
    """
    return np.full((s, a), 0.0)


def eps_greedy(Q, eps, n_actions, s):
    if np.random.rand() < eps:
        return np.random.randint(n_actions)
    return int(np.argmax(Q[s]))


def sarsa(env, episodes, alpha, gamma, epsilon):
    n_states, n_actions = env.nS, env.nA
    Q = init_q(n_states, n_actions)
    timestep_reward = []
    for episode in range(episodes):
        total_reward = 0
        s = env.reset()
        a = eps_greedy(Q, epsilon, n_actions, s)
        done = False
        while not done:
            s_, reward, done, _ = env.step(a)
            total_reward += reward
            a_ = eps_greedy(Q, epsilon, n_actions, s_)
            if done:
                Q[s, a] += alpha * (reward - Q[s, a])
            else:
                Q[s, a] += alpha * (reward + (gamma * Q[s_, a_]) - Q[s, a])
            s, a = s_, a_
        timestep_reward.append(total_reward)
    return Q

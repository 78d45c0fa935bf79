import numpy as np
import gym

def init_q(s, a, type="zeros"):
    if type == "ones":
        return np.ones((s, a))
    return np.zeros((s, a))

def epsilon_greedy(Q, epsilon, n_actions, s, train=False):
    if train or np.random.rand() > epsilon:
        return np.argmax(Q[s, :])
    return np.random.randint(0, n_actions)

def sarsa_lambda(alpha, gamma, epsilon, episodes, max_steps, lambda_, n_tests, render=False, test=False):
    env = gym.make("Taxi-v2")
    n_states, n_actions = env.observation_space.n, env.action_space.n
    Q = init_q(n_states, n_actions)
    timestep_reward = []
    for episode in range(episodes):
        E = np.zeros_like(Q)
        s = env.reset()
        a = epsilon_greedy(Q, epsilon, n_actions, s)
        t, total = 0, 0
        while t < max_steps:
            t += 1
            s_, reward, done, info = env.step(a)
            total += reward
            a_ = epsilon_greedy(Q, epsilon, n_actions, s_)
            delta = reward + (0 if done else gamma * Q[s_, a_]) - Q[s, a]
            E[s, a] = 1
            Q += alpha * delta * E
            E *= gamma * lambda_
            s, a = s_, a_
            if done:
                break
        timestep_reward.append(total)
    if test:
        print(n_tests)
    return Q, timestep_reward

if __name__ == "__main__":
    sarsa_lambda(0.4, 0.999, 0.1, 3000, 2500, 0.7, 20)

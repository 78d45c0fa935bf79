import numpy as np


def get_probs(Q_s, epsilon):
    """ obtains the action probabilities corresponding to epsilon-greedy policy """
    nA = len(Q_s)
    policy_s = np.ones(nA) * epsilon / nA
    policy_s[np.argmax(Q_s)] = 1 - epsilon + (epsilon / nA)
    return policy_s


def expected_sarsa(env, num_episodes, alpha, gamma=1.0, epsilon=0.005):
    nS, nA = env.observation_space.n, env.action_space.n
    Q = np.zeros((nS, nA))
    for i_episode in range(num_episodes):
        state, _ = env.reset()
        while True:
            policy_s = get_probs(Q[state], epsilon)
            action = np.random.choice(np.arange(nA), p=policy_s)
            next_state, reward, terminated, truncated, _ = env.step(action)
            # expected value of the next state
            policy_s = get_probs(Q[next_state], epsilon)
            v_next = np.sum(Q[next_state] * policy_s)
            Q[state, action] += alpha * (reward + gamma * v_next - Q[state, action])
            state = next_state
            if terminated or truncated:
                break
    return Q

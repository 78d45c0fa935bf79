import numpy as np


def expected_sarsa(env, episodes, alpha, gamma, epsilon):
    num_actions = env.action_space.n
    Q = np.zeros((env.observation_space.n, num_actions))

    for _ in range(episodes):
        prev_state, _ = env.reset()
        done = False
        while not done:
            if np.random.uniform(0, 1) < epsilon:
                action = env.action_space.sample()
            else:
                action = np.argmax(Q[prev_state, :])
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = truncated

            q_max = np.max(Q[next_state, :])
            greedy_actions = 0
            for i in range(num_actions):
                if Q[next_state][i] == q_max:
                    greedy_actions += 1

            non_greedy_prob = epsilon / num_actions
            greedy_prob = ((1 - epsilon) / greedy_actions)

            expected_q = 0
            for i in range(num_actions):
                if Q[next_state][i] == q_max:
                    expected_q += Q[next_state][i] * greedy_prob
                else:
                    expected_q += Q[next_state][i] * non_greedy_prob

            target = reward + gamma * expected_q
            Q[prev_state, action] += alpha * (target - Q[prev_state, action])
            prev_state = next_state
    return Q

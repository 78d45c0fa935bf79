import numpy as np


# Function to choose the next action
def choose_action(Q, state, epsilon):
    action = 0
    if np.random.uniform(0, 1) < epsilon:
        action = np.random.randint(0, Q.shape[1] - 1)
    else:
        action = np.argmax(Q[state, :])
    return action


# Function to learn the Q-value
def update(Q, state, state2, reward, action, action2, alpha, gamma):
    predict = Q[state, action]
    target = reward + gamma * Q[state2, action]
    Q[state, action] = Q[state, action] + alpha * (target - predict)


def sarsa(env, total_episodes, alpha, gamma, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))

    # Starting the SARSA learning
    for episode in range(total_episodes):
        state1 = env.reset()
        action1 = choose_action(Q, state1, epsilon)
        done = False

        while not done:
            state2, reward, done, info = env.step(action1)
            action2 = choose_action(Q, state2, epsilon)
            update(Q, state1, state2, reward, action1, action2, alpha, gamma)

            state1 = state2
            action1 = action2
    return Q

import numpy as np

EPSILON = 0.1


def choose_action(table, state):
    action = 0
    if np.random.uniform(0, 1) < EPSILON:
        action = np.random.randint(0, table.shape[1])
    else:
        action = np.argmax(table[state, :])
    return action


def update(table, state1, state2, reward, action1, action2, alpha, gamma):
    predict = table[state1, action1]
    target = reward + gamma * table[state2, action2]
    table[state1, action1] = predict + alpha * (target - predict)


def run_sarsa(env, total_episodes, alpha, gamma):
    table = np.zeros((env.nS, env.nA))
    lengths = []
    for _ in range(total_episodes):
        t = 0
        state1 = env.reset()
        action1 = choose_action(table, state1)
        done = False
        while not done:
            state2, reward, done, _ = env.step(action1)
            action2 = choose_action(table, state2)
            update(table, state1, state2, reward, action1, action2, alpha, gamma)
            state1 = state2
            action1 = action2
            t += 1
        lengths.append(t)
    return lengths, table

import numpy as np

#Function to choose the next action
def choose_action(env, Q, state, epsilon):
    action=0
    if np.random.uniform(0, 1) < epsilon:
        action = env.action_space.sample()
    else:
        action = np.argmax(Q[state, :])
    return action

#Function to learn the Q-value
def update(Q, state, state2, reward, action, action2, alpha, gamma):
    predict = Q[state, action]
    target = reward + gamma * Q[state2, action2]
    Q[state, action] = Q[state, action] + alpha * (target - predict)

def sarsa(env, total_episodes, max_steps, alpha, gamma, epsilon):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    history = []
    for episode in range(total_episodes):
        t = 0
        score = 0
        state1 = env.reset()
        action1 = choose_action(env, Q, state1, epsilon)

        while t < max_steps:
            state2, reward, done, info = env.step(action1)
            action2 = choose_action(env, Q, state2, epsilon)

            #Learning the Q-value
            update(Q, state1, state2, reward, action1, action2, alpha, gamma)

            state1 = state2
            action1 = action2

            t += 1
            score += reward

            #If at the end of learning process
            if done:
                break
        history.append(score)
    return Q, history

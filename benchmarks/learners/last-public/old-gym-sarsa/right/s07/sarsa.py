import random


def sarsa(env, n_episodes, n_steps, alpha, gamma, epsilon):
    actions = list(range(env.action_space.n))

    # Q table as a dictionary of state-action pairs
    Q = {}
    for s in range(env.observation_space.n):
        for a in actions:
            Q[(s, a)] = 0.0

    def policy(state):
        if random.uniform(0, 1) < epsilon:
            return random.choice(actions)
        else:
            return max(actions, key=lambda x: Q[(state, x)])

    returns = []
    for i in range(n_episodes):
        r = 0
        state = env.reset()
        action = policy(state)
        for _ in range(n_steps):
            # perform the action and move to the next state
            nextstate, reward, done, _ = env.step(action)
            r += reward
            nextaction = policy(nextstate)
            Q[(state, action)] += alpha * (reward + gamma * Q[(nextstate, nextaction)] - Q[(state, action)])
            action = nextaction
            state = nextstate
            if done:
                break
        returns.append(r)
    return Q, returns

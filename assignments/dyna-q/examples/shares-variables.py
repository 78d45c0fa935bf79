"""Wrong: the planning loop overwrites the real step's next state."""

import random


def learn(env, steps, planning_steps, alpha, gamma, epsilon):
    actions = range(env.action_space.n)
    q = [[0.0 for _ in actions] for _ in range(env.observation_space.n)]
    model, tried, planned = {}, [], []

    def choose(state):
        if random.random() < epsilon:
            return random.choice(actions)
        return random.choice([a for a in actions if q[state][a] == max(q[state])])

    def update(state, action, reward, next_state, terminated):
        td_target = reward if terminated else reward + gamma * max(q[next_state])
        q[state][action] += alpha * (td_target - q[state][action])

    state, _ = env.reset()
    for _ in range(steps):
        action = choose(state)
        next_state, reward, terminated, truncated, _ = env.step(action)
        update(state, action, reward, next_state, terminated)

        if (state, action) not in model:
            tried.append((state, action))
        model[state, action] = (reward, next_state, terminated)

        for _ in range(planning_steps):
            pair = random.choice(tried)
            reward, next_state, ended = model[pair]
            update(*pair, reward, next_state, ended)
            planned.append(pair)

        state = env.reset()[0] if terminated or truncated else next_state
    return q, planned

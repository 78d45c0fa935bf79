import random
from collections import defaultdict


class DynaAgent:
    def __init__(self, n_actions, alpha, gamma):
        self.q = defaultdict(lambda: [0.0] * n_actions)
        self.world = defaultdict(dict)  # world[state][action] = outcome
        self.alpha, self.gamma = alpha, gamma

    def backup(self, state, action, reward, result, last):
        future = 0 if last else max(self.q[result])
        self.q[state][action] += self.alpha * (reward + self.gamma * future - self.q[state][action])

    def learn(self, state, action, reward, result, last, repeats):
        self.backup(state, action, reward, result, last)
        self.world[state][action] = (reward, result, last)
        for i in range(repeats):
            old_state = random.choice(list(self.world.keys()))
            old_action = random.choice(list(self.world[old_state].keys()))
            old_reward, old_result, old_last = self.world[old_state][old_action]
            self.backup(old_state, old_action, reward, old_result, old_last)


def dyna_q(env, episodes, planning_steps, alpha, gamma, epsilon):
    agent = DynaAgent(env.action_space.n, alpha, gamma)
    for _ in range(episodes):
        state, _ = env.reset()
        while True:
            row = agent.q[state]
            options = range(len(row))
            if random.random() >= epsilon:
                options = [i for i in options if row[i] == max(row)]
            action = random.choice(options)
            result, reward, last, cut, _ = env.step(action)
            agent.learn(state, action, reward, result, last, planning_steps)
            state = result
            if last or cut:
                break
    return agent.q

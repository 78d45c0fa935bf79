import random
from collections import defaultdict


class DynaAgent:
    def __init__(self, n_actions, alpha, gamma, epsilon):
        self.n_actions = n_actions
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
        self.values = defaultdict(lambda: [0.0] * n_actions)
        self.memory = defaultdict(dict)

    def act(self, state):
        row = self.values[state]
        if random.random() < self.epsilon:
            return random.randrange(self.n_actions)
        return random.choice([a for a in range(self.n_actions) if row[a] == max(row)])

    def backup(self, state, action, reward, after, end):
        future = 0.0 if end else max(self.values[after])
        row = self.values[state]
        row[action] += self.alpha * (reward + self.gamma * future - row[action])

    def observe(self, state, action, reward, after, end, sweeps):
        self.backup(state, action, reward, after, end)
        self.memory[state][action] = (after, reward, end)
        for _ in range(sweeps):
            old_state = random.choice(list(self.memory))
            old_action = random.choice(list(self.memory[old_state]))
            sim_after, sim_reward, sim_end = self.memory[old_state][old_action]
            self.backup(old_state, old_action, sim_reward, sim_after, sim_end)


def dyna_q(env, num_episodes, planning_steps, alpha, gamma, epsilon):
    agent = DynaAgent(env.action_space.n, alpha, gamma, epsilon)
    for _ in range(num_episodes):
        agent = DynaAgent(env.action_space.n, alpha, gamma, epsilon)
        state, _ = env.reset()
        stop = False
        while not stop:
            action = agent.act(state)
            after, reward, end, timeout, _ = env.step(action)
            agent.observe(state, action, reward, after, end, planning_steps)
            state, stop = after, end or timeout
    return agent.values

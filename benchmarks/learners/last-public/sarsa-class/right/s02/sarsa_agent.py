import random
from collections import defaultdict


class BaseAgent:
    def __init__(self, env, step_size=0.1, discount=0.99, epsilon=0.1):
        self.env = env
        self.step_size = step_size
        self.discount = discount
        self.epsilon = epsilon
        self.num_actions = int(env.action_space.n)
        self.Q = defaultdict(lambda: [0.0] * self.num_actions)

    def get_action(self, state):
        if random.random() < self.epsilon:
            return random.randrange(self.num_actions)
        values = self.Q[state]
        return values.index(max(values))


class SarsaAgent(BaseAgent):
    def __init__(self, env, alpha, gamma, epsilon):
        super().__init__(env, alpha, gamma, epsilon)
        self.last_state = None
        self.last_action = None

    def start(self, state):
        self.last_state = state
        self.last_action = self.get_action(state)

    # learn from <s, a, r, s', a'>
    def observe(self, reward, state):
        action = self.get_action(state)
        current_q = self.Q[self.last_state][self.last_action]
        next_q = self.Q[state][action]
        new_q = current_q + self.step_size * (reward + self.discount * next_q - current_q)
        self.Q[self.last_state][self.last_action] = new_q
        self.last_state, self.last_action = state, action

    def train(self, episodes):
        for e in range(episodes):
            self.start(self.env.reset()[0])
            over = False
            while not over:
                state, reward, terminal, cut, _ = self.env.step(self.last_action)
                self.observe(reward, state)
                over = terminal or cut

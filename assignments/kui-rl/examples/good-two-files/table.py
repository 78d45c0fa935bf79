"""A table of action values."""


class Table:
    def __init__(self, states, actions):
        self.rows = {state: dict.fromkeys(actions, 0.0) for state in states}

    def value(self, state):
        return max(self.rows[state].values())

    def best_action(self, state):
        return max(self.rows[state], key=self.rows[state].get)

    def move_towards(self, state, action, target, rate):
        self.rows[state][action] += rate * (target - self.rows[state][action])

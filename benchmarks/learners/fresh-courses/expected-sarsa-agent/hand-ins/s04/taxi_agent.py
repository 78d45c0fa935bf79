import random


class Agent:
    def __init__(self, num_states, num_actions, step, discount, explore):
        self.moves = list(range(num_actions))
        self.step = step
        self.discount = discount
        self.explore = explore
        self.Q = {}
        for st in range(num_states):
            self.Q[st] = [0.0 for _ in self.moves]

    def best_moves(self, st):
        return [m for m in self.moves if self.Q[st][m] == max(self.Q[st])]

    def act(self, st):
        roll = random.gauss(0, 1)
        if roll < self.explore:
            return random.choice(self.moves)
        return random.choice(self.best_moves(st))

    def update(self, st, move, reward, new_st, terminal):
        exp_val = 0
        if not terminal:
            best = self.best_moves(new_st)
            for m in self.moves:
                prob = self.explore / len(self.moves)
                if m in best:
                    prob += (1 - self.explore) / len(best)
                exp_val = prob * self.Q[new_st][m]
        error = reward + self.discount * exp_val - self.Q[st][move]
        self.Q[st][move] += self.step * error

import random


class SarsaAgent:
    def agent_init(self, cfg):
        self.cfg = cfg
        self.moves = list(range(cfg["num_actions"]))
        self.q = {(s, a): 0.0 for s in range(cfg["num_states"]) for a in self.moves}
        self.last = None

    def _policy(self, s):
        if random.random() < self.cfg["epsilon"]:
            return random.choice(self.moves)
        return max(self.moves, key=lambda a: self.q[s, a])

    def _learn(self, target):
        self.q[self.last] += self.cfg["step_size"] * (target - self.q[self.last])

    def agent_start(self, observation):
        self.last = (observation, self._policy(observation))
        return self.last[1]

    def agent_step(self, reward, observation):
        now = (observation, self._policy(observation))
        self._learn(reward + self.cfg["discount"] * self.q[now])
        self.last = now
        return now[1]

    def agent_end(self, reward):
        self._learn(reward + self.cfg["discount"] * self.q[self.last])
        self.last = None

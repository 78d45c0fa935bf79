import random


class SarsaAgent:
    """On-policy TD control. self.last is the pair that waits for its update."""

    def agent_init(self, cfg: dict) -> None:
        self.cfg = cfg
        self.n = cfg["num_actions"]
        self.q = {(s, a): 0.0 for s in range(cfg["num_states"]) for a in range(self.n)}
        self.last = None

    def _policy(self, obs: int) -> int:
        if random.random() < self.cfg["epsilon"]:
            return random.randrange(self.n)
        return max(range(self.n), key=lambda a: self.q[obs, a])

    def _move_towards(self, target: float) -> None:
        self.q[self.last] += self.cfg["step_size"] * (target - self.q[self.last])

    def agent_start(self, obs):
        self.last = (obs, self._policy(obs))
        return self.last[1]

    def agent_step(self, reward, obs):
        chosen = self._policy(obs)
        tail = self.q[obs, chosen]
        self._move_towards(reward + self.cfg["discount"] * tail)
        self.last = (obs, chosen)
        return chosen

    def agent_end(self, reward):
        self._move_towards(reward)

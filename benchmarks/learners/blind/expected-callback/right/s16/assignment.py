from agent import BaseAgent


class ExpectedSarsaAgent(BaseAgent):
    def policy(self, s):
        u = self.rand_generator.random_sample()
        if u >= self.epsilon:
            a = self.argmax(self.q[s])
        else:
            a = self.rand_generator.randint(0, self.num_actions)
        return a

    def agent_start(self, observation):
        a = self.policy(observation)
        self.last_s = observation
        self.last_a = a
        return a

    def agent_step(self, reward, observation):
        a = self.policy(observation)
        greedy = self.argmax(self.q[observation])
        ev = 0
        for b in range(self.num_actions):
            prob = self.epsilon / self.num_actions
            if b == greedy:
                prob += 1 - self.epsilon
            ev += prob * self.q[observation][b]
        delta = reward + self.discount * ev - self.q[self.last_s][self.last_a]
        self.q[self.last_s][self.last_a] += self.step_size * delta
        self.last_s = observation
        self.last_a = a
        return a

    def agent_end(self, reward):
        delta = reward - self.q[self.last_s][self.last_a]
        self.q[self.last_s][self.last_a] += self.step_size * delta

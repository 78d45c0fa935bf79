"""Right programs, into which the tests of the search put bugs."""

LEARNER = """\
import numpy as np


class Agent:
    def __init__(self, env, alpha, gamma, epsilon):
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon
        self.q = np.zeros((env.observation_space.n, env.action_space.n))

    def act(self, s):
        if np.random.rand() < self.epsilon:
            return np.random.randint(4)
        return np.argmax(self.q[s])

    def update(self, s, a, r, s2):
        aim = r+self.gamma*np.max(self.q[s2])  # Café rule.
        self.q[s, a] += self.alpha * (aim - self.q[s, a])


def learn(env, episodes, alpha, gamma, epsilon):
    agent = Agent(env, alpha, gamma, epsilon)
    for _ in range(episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = agent.act(s)
            s2, r, terminated, truncated, _ = env.step(a)
            agent.update(s, a, r, s2)
            s, done = s2, terminated or truncated
    return agent.q
"""
PLANNER = """\
def solve(P, gamma):
    V = [0.0] * len(P)
    for sweep in range(100):
        for s in P:
            q = [0.0] * len(P[s])
            for a in P[s]:
                for p, s2, r, _ in P[s][a]:
                    q[a] += p * (r + gamma * V[s2])
            V[s] = max(q)
    return V
"""
ALPHA_FOR_GAMMA = ("r+self.gamma*", "r+self.alpha*")
FOLLOW_THROUGH = "[follow_through]\ndeduction = 0.2"


def pointed(result):
    """The lines of each finding on the public case."""
    return {one.code: [line.line for line in one.lines] for one in result.cases[0].findings}

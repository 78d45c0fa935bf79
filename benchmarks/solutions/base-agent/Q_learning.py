import numpy as np
from Environment import StochasticWindyGridworld
from Agent import BaseAgent

class QLearningAgent(BaseAgent):
    def update(self, s, a, r, s_next, done):
        G = r if done else r + self.gamma * np.max(self.Q_sa[s_next])
        self.Q_sa[s, a] += self.learning_rate * (G - self.Q_sa[s, a])

def q_learning(n_timesteps, learning_rate, gamma, policy='egreedy', epsilon=None, temp=None, plot=True):
    env = StochasticWindyGridworld(initialize_model=False)
    agent = QLearningAgent(env.n_states, env.n_actions, learning_rate, gamma)
    rewards = []
    s = env.reset()
    for t in range(n_timesteps):
        a = agent.select_action(s, policy, epsilon, temp)
        s_next, r, done = env.step(a)
        agent.update(s, a, r, s_next, done)
        rewards.append(r)
        s = env.reset() if done else s_next
    return rewards

def test():
    print(q_learning(1000, 0.1, 1.0, 'egreedy', 0.1, 1.0, False))
if __name__ == '__main__':
    test()

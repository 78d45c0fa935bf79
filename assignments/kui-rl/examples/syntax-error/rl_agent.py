"""A last-minute edit lost a colon."""


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env

    def learn_policy(self):
        policy = {}
        for state in self.env.get_states()
            policy[state] = self.env.sample_action()
        return policy

"""A trial run was left outside a __main__ guard. It walks into a wall for ever, on import."""

from kuimaze2 import Action, Map, RLProblem


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env

    def learn_policy(self):
        return dict.fromkeys(self.env.get_states(), Action.UP)


trial = RLProblem(Map.from_string("S..G"))
policy = RLAgent(trial, 0.9, 0.1).learn_policy()
state, done = trial.reset(), False
while not done:
    state, reward, done = trial.step(policy[state])
print("Reached the goal.")

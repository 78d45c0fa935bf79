"""It tries its policy on a maze of its own, with no step limit, and walks into a wall for ever."""

from kuimaze2 import Action, Map, RLProblem


class RLAgent:
    def __init__(self, env, gamma, alpha):
        self.env = env

    def learn_policy(self):
        trial = RLProblem(Map.from_string("S..G"))
        done = False
        trial.reset()
        while not done:
            _, _, done = trial.step(Action.UP)
        return dict.fromkeys(self.env.get_states(), Action.UP)

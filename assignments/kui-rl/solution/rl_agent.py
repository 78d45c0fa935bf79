"""Q-learning with epsilon-greedy exploration, trained until the time is nearly up."""

import random
import time

from kuimaze2 import Action, RLProblem, State

TRAINING_SECONDS = 19.0
MAX_EPISODE_STEPS = 500
# Each goes from its first value to its second as the time passes. Large steps spread the goal's
# reward quickly; small ones then average out the slips.
EPSILON = (0.6, 0.3)
ALPHA = (0.7, 0.005)


def decay(first: float, last: float, progress: float) -> float:
    """Fall geometrically from `first` to `last` as `progress` goes from 0 to 1."""
    return first * (last / first) ** progress


class RLAgent:
    """A tabular Q-learner. It follows its own schedule in place of the suggested `alpha`."""

    def __init__(self, env: RLProblem, gamma: float = 0.99, alpha: float = 0.1) -> None:
        self.env = env
        self.gamma = gamma
        self.q_table = {state: dict.fromkeys(Action, 0.0) for state in env.get_states()}

    def learn_policy(self) -> dict[State, Action]:
        """Train, then return the greedy action for every state."""
        started = time.monotonic()
        while (progress := (time.monotonic() - started) / TRAINING_SECONDS) < 1:
            self.play_episode(decay(*EPSILON, progress), decay(*ALPHA, progress))
        return {state: max(values, key=values.get) for state, values in self.q_table.items()}

    def play_episode(self, epsilon: float, alpha: float) -> None:
        """Play one episode from the start, updating the table after every step."""
        values = self.q_table[self.env.reset()]
        for _ in range(MAX_EPISODE_STEPS):
            explore = random.random() < epsilon
            action = self.env.sample_action() if explore else max(values, key=values.get)
            next_state, reward, done = self.env.step(action)
            if done:
                values[action] += alpha * (reward - values[action])
                return
            next_values = self.q_table[next_state]
            td_target = reward + self.gamma * max(next_values.values())
            values[action] += alpha * (td_target - values[action])
            values = next_values

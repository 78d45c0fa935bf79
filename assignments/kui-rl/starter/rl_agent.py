"""Your agent. As it stands it plays one random episode and learns nothing."""

from kuimaze2 import Action, Map, RLProblem, State


class RLAgent:
    """Learns how to act in a maze by trying actions and seeing what they pay."""

    def __init__(self, env: RLProblem, gamma: float = 0.99, alpha: float = 0.1) -> None:
        self.env = env
        self.gamma = gamma
        self.alpha = alpha
        self.q_table = {
            state: dict.fromkeys(env.get_action_space(), 0.0) for state in env.get_states()
        }

    def learn_policy(self) -> dict[State, Action]:
        """Train for less than 20 seconds, then return an action for every state."""
        # One episode is far too few: keep playing until your time is nearly up.
        self.play_episode()
        return {state: self.best_action(state) for state in self.env.get_states()}

    def play_episode(self) -> None:
        """Act from the start until the episode ends, or for 200 steps."""
        state = self.env.reset()
        for _ in range(200):
            # Mix exploring, as here, with using what you have learnt.
            action = self.env.sample_action()
            next_state, reward, done = self.env.step(action)
            self.update(state, action, reward, next_state)
            if done:
                break
            state = next_state

    def update(self, state: State, action: Action, reward: float, next_state: State | None) -> None:
        """Learn from one step. `next_state` is None when the step ended the episode."""
        # Your Q-learning update of self.q_table[state][action] goes here.

    def best_action(self, state: State) -> Action:
        """The action with the highest value in `state`."""
        values = self.q_table[state]
        return max(values, key=values.get)


if __name__ == "__main__":
    maze = Map.from_string("""
        ...G
        .#.D
        S...
    """)
    slip = {"forward": 0.8, "left": 0.1, "right": 0.1, "backward": 0.0}
    policy = RLAgent(RLProblem(maze, action_probs=slip)).learn_policy()
    for cell in maze:
        acts = cell.is_free() and not cell.is_terminal()
        symbol = "^>v<"[policy[cell.position]] if acts else cell.role.value
        print(symbol, end="\n" if cell.position.c == maze.width - 1 else " ")

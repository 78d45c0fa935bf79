"""Value iteration and policy iteration. As handed out, both go up everywhere."""

from kuimaze2 import Action, Map, MDPProblem, State


class Planner:
    """What the two algorithms share."""

    def __init__(self, env: MDPProblem, gamma: float = 0.9, epsilon: float = 0.001) -> None:
        self.env, self.gamma, self.epsilon = env, gamma, epsilon


class ValueIterationAgent(Planner):
    def find_policy(self) -> dict[State, Action]:
        # Sweep the Bellman update over the states until the values settle, then act greedily.
        return dict.fromkeys(self.env.get_non_terminal_states(), Action.UP)


class PolicyIterationAgent(Planner):
    def find_policy(self) -> dict[State, Action]:
        # Evaluate this policy, improve it, and repeat until no action changes.
        return dict.fromkeys(self.env.get_non_terminal_states(), Action.UP)


if __name__ == "__main__":
    slip = {"forward": 0.8, "left": 0.1, "right": 0.1, "backward": 0.0}
    problem = MDPProblem(Map.from_string("...G\n.#.D\nS..."), slip)
    print(ValueIterationAgent(problem).find_policy())
    print(PolicyIterationAgent(problem).find_policy())

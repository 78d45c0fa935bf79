"""Value iteration and policy iteration, on a shared one-step look-ahead."""

from kuimaze2 import Action, MDPProblem, State


class Planner:
    """Holds the state values. A terminal state is worth its reward, and is never updated."""

    def __init__(self, env: MDPProblem, gamma: float = 0.9, epsilon: float = 0.001) -> None:
        self.env, self.gamma = env, gamma
        self.states = env.get_non_terminal_states()
        self.values = {state: env.get_reward(state) for state in env.get_states()}
        # Once no value changes by this much, all are within epsilon of their limits.
        self.threshold = epsilon * (1 - gamma) / gamma

    def q(self, state: State, action: Action) -> float:
        outcomes = self.env.get_next_states_and_probs(state, action)
        future = sum(probability * self.values[next_state] for next_state, probability in outcomes)
        return self.env.get_reward(state) + self.gamma * future

    def best_action(self, state: State) -> Action:
        return max(self.env.get_actions(state), key=lambda action: self.q(state, action))

    def sweep_until_settled(self, new_value) -> None:
        change = self.threshold
        while change >= self.threshold:
            updated = {state: new_value(state) for state in self.states}
            change = max(abs(updated[state] - self.values[state]) for state in self.states)
            self.values.update(updated)


class ValueIterationAgent(Planner):
    def find_policy(self) -> dict[State, Action]:
        self.sweep_until_settled(lambda state: max(self.q(state, action) for action in Action))
        return {state: self.best_action(state) for state in self.states}


class PolicyIterationAgent(Planner):
    def find_policy(self) -> dict[State, Action]:
        policy = dict.fromkeys(self.states, Action.UP)
        while True:
            self.sweep_until_settled(lambda state: self.q(state, policy[state]))
            if not self.improve(policy):
                return policy

    def improve(self, policy: dict[State, Action]) -> bool:
        """Change an action only for a better one, or tied actions could take turns for ever."""
        changed = False
        for state, action in policy.items():
            best = self.best_action(state)
            if self.q(state, best) > self.q(state, action) + 1e-9:
                policy[state], changed = best, True
        return changed

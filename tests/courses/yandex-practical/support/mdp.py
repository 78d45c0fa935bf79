class MDP:
    """Both arguments are nested dicts, by state, action and next state."""

    def __init__(self, transition_probs, rewards):
        self._probs, self._rewards = transition_probs, rewards

    def get_all_states(self):
        return tuple(self._probs)

    def get_possible_actions(self, state):
        return tuple(self._probs[state])

    def is_terminal(self, state):
        return not self._probs[state]

    def get_next_states(self, state, action):
        return self._probs[state][action]

    def get_transition_prob(self, state, action, next_state):
        return self._probs[state][action].get(next_state, 0.0)

    def get_reward(self, state, action, next_state):
        return self._rewards.get(state, {}).get(action, {}).get(next_state, 0.0)

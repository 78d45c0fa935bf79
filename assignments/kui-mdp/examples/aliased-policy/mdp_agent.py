"""Compares the improved policy with itself, and so stops after one round."""

import kuimaze


def find_policy_via_policy_iteration(problem, discount_factor):
    utility = {s: s.reward for s in problem.get_all_states()}
    policy = {s: kuimaze.ACTION.UP for s in utility if not problem.is_goal_state(s)}

    def outlook(s, a):
        return sum(p * utility[t] for t, p in problem.get_next_states_and_probs(s, a))

    while True:
        for _ in range(200):
            for s, a in policy.items():
                utility[s] = s.reward + discount_factor * outlook(s, a)
        previous = policy
        for s in policy:
            policy[s] = max(problem.get_actions(s), key=lambda a: outlook(s, a))
        if policy == previous:
            return policy

"""For the older kuimaze package. It sweeps in place, and stops on a plain threshold."""

from kuimaze import ACTION


def look_ahead(problem, state, action, utility):
    return sum(p * utility[s.x, s.y] for s, p in problem.get_next_states_and_probs(state, action))


def find_policy_via_value_iteration(problem, discount_factor, epsilon):
    utility = {(s.x, s.y): s.reward for s in problem.get_all_states()}
    policy = dict.fromkeys(utility)
    delta = epsilon
    while delta >= epsilon:
        delta = 0
        for s in problem.get_all_states():
            if problem.is_goal_state(s):
                continue
            options = {a: look_ahead(problem, s, a, utility) for a in problem.get_actions(s)}
            policy[s.x, s.y] = max(options, key=options.get)
            new = s.reward + discount_factor * max(options.values())
            delta = max(delta, abs(new - utility[s.x, s.y]))
            utility[s.x, s.y] = new
    return policy


def find_policy_via_policy_iteration(problem, discount_factor):
    free = [s for s in problem.get_all_states() if not problem.is_terminal_state(s)]
    utility = {s: problem.get_reward(s) for s in problem.get_all_states()}
    policy = dict.fromkeys(free, ACTION.LEFT)
    while True:
        delta = 1
        while delta > 0.01:
            before = dict(utility)
            for s in free:
                utility[s] = s.reward + discount_factor * look_ahead(problem, s, policy[s], utility)
            delta = max(abs(utility[s] - before[s]) for s in free)
        improved = {s: max(ACTION, key=lambda a: look_ahead(problem, s, a, utility)) for s in free}
        if improved == policy:
            return policy
        policy = improved

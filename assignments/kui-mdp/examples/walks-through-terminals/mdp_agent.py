"""Never asks whether a state is terminal, and the older package lists moves out of those too."""

from kuimaze import ACTION


def backup(problem, state, action, gamma, v):
    outcomes = problem.get_next_states_and_probs(state, action)
    return state.reward + gamma * sum(p * v[target] for target, p in outcomes)


def read_off(problem, gamma, v):
    return {s: max(ACTION, key=lambda a: backup(problem, s, a, gamma, v)) for s in v}


def find_policy_via_value_iteration(problem, discount_factor, epsilon):
    v = dict.fromkeys(problem.get_all_states(), 0.0)
    while True:
        old = v
        v = {s: max(backup(problem, s, a, discount_factor, old) for a in ACTION) for s in old}
        if max(abs(v[s] - old[s]) for s in v) < epsilon:
            return read_off(problem, discount_factor, v)


def find_policy_via_policy_iteration(problem, discount_factor):
    v = dict.fromkeys(problem.get_all_states(), 0.0)
    policy = read_off(problem, discount_factor, v)
    for _ in range(12):
        for _ in range(30):
            for s in v:
                v[s] = backup(problem, s, policy[s], discount_factor, v)
        policy = read_off(problem, discount_factor, v)
    return policy

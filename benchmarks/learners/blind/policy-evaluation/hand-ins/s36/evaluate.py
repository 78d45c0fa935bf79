def q_value(env, values, state, action, gamma):
    outcomes = env.P[state][action]
    return sum(p * (r + gamma * values[s2]) for p, r, s2, _ in outcomes)


def policy_eval(policy, env, gamma, theta):
    values = [0.0 for _ in range(env.nS)]
    converged = False
    while not converged:
        updated = []
        for state in range(env.nS):
            weighted = [policy[state][a] * q_value(env, values, state, a, gamma) for a in range(env.nA)]
            updated.append(sum(weighted))
        converged = all(abs(x - y) < theta for x, y in zip(values, updated))
        values = updated
    return values

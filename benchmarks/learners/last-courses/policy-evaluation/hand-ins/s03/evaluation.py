def action_value(outcomes, values, g):
    total = 0.0
    for chance, landing, pay, is_end in outcomes:
        if is_end:
            continue
        else:
            total += chance * (pay + g * values[landing])
    return total


def policy_eval(policy, env, discount_factor=1.0, theta=1e-5):
    old = {s: 0.0 for s in range(env.nS)}
    gap = float("inf")
    while gap >= theta:
        new = {}
        for s in old:
            qs = [action_value(env.P[s][a], old, discount_factor) for a in range(env.nA)]
            new[s] = sum(qs) / len(qs)
        gap = max(abs(new[s] - old[s]) for s in old)
        old = new
    return [old[s] for s in range(env.nS)]

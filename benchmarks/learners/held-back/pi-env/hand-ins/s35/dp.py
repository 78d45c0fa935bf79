def expected_return(env, s, a, v, gamma):
    return sum(p * (r + gamma * v[t]) for p, t, r, _ in env.P[s][a])


def policy_iteration(env, gamma, theta):
    plan = [0] * env.nS
    v = [0.0] * env.nS
    for iteration in range(1, 101):
        while True:
            fresh = [expected_return(env, s, plan[s], v, gamma) for s in range(env.nS)]
            error = max(abs(a - b) for a, b in zip(fresh, v))
            v = fresh
            if error < theta:
                break

        old_plan = plan
        for s in range(env.nS):
            plan[s] = max(range(env.nA), key=lambda a: expected_return(env, s, a, v, gamma))

        if plan == old_plan:
            print(f"Policy stable after {iteration} iterations")
            break
    return plan, v

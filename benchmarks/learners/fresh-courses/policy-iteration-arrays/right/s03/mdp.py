def action_value(s, a, trans, rew, vals, gamma):
    nxt = 0.0
    for s2 in range(len(vals)):
        nxt += trans[s][a][s2] * vals[s2]
    return rew[s][a] + gamma * nxt


def policyEval(policy, trans, rew, theta, gamma=0.99):
    vals = [0.0] * len(policy)
    delta = theta + 1
    while delta > theta:
        delta = 0
        for s in range(len(policy)):
            before = vals[s]
            vals[s] = action_value(s, policy[s], trans, rew, vals, gamma)
            delta = max(delta, abs(before - vals[s]))
    return vals


def policy_iteration(trans, rew, gamma, theta):
    nS, nA = len(trans), len(trans[0])
    policy = [0] * nS
    for attempt in range(100):
        vals = policyEval(policy, trans, rew, theta, gamma)
        stable = True
        for s in range(nS):
            qs = [action_value(s, a, trans, rew, vals, gamma) for a in range(nA)]
            old = policy[s]
            policy[s] = qs.index(max(qs))
            if old != policy[s]:
                stable = False
        if stable:
            break
    return vals, policy

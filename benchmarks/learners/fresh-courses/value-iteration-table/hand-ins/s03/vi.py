def lookahead(outcomes_by_action, num_actions, utilities, discount):
    scores = []
    for action in range(num_actions):
        total = 0
        for p, dest, r, finished in outcomes_by_action[action]:
            total += p * r
            if not finished:
                total += p * discount * utilities[dest]
        scores.append(total)
    return scores


def value_iteration(P, num_states, num_actions, discount, threshold):
    utilities = {s: 0.0 for s in range(num_states)}
    plan = {}
    converged = False
    rounds = 0
    while not converged and rounds < 2000:
        biggest = 0
        for s in range(num_states):
            scores = lookahead(P[s], num_actions, utilities, discount)
            best = max(scores)
            biggest = abs(best - utilities[s])
            utilities[s] = best
            plan[s] = scores.index(best)
        converged = biggest < threshold
        rounds += 1
    return utilities, plan

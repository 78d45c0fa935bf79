# Dynamic programming
## Task 1: one-step lookahead

def lookahead(P, V, s, a, gamma):
    return sum(p * (r + gamma * V[t]) for p, t, r, _ in P[s][a])

## Task 2: value iteration

def value_iteration(P, n_states, n_actions, gamma=0.99, tol=1e-6):
    V = [0.0] * n_states
    for sweep in range(1000):
        biggest = 0
        for s in range(n_states):
            new = max(lookahead(P, V, s, a, gamma) for a in range(n_actions))
            biggest = abs(new - V[s])
            V[s] = new
        if biggest < tol:
            break

    pi = []
    for s in range(n_states):
        scores = [lookahead(P, V, s, a, gamma) for a in range(n_actions)]
        pi.append(scores.index(min(scores)))
    return V, pi

toy = {0: {0: [(1.0, 1, 1.0, True)]}, 1: {0: [(1.0, 1, 0.0, True)]}}
print(value_iteration(toy, 2, 1))

import numpy as np

def value_iteration(states, actions, transition, reward, gamma, threshold=1e-4):
    """transition(s, a) lists (next state, probability); reward(s, a, s2) is a number."""
    V = {s: 0.0 for s in states}
    def q(s, a):
        return sum(p * (reward(s, a, s2) + gamma * V[s2]) for s2, p in transition(s, a))
    while True:
        delta = 0
        for s in states:
            v = max(q(s, a) for a in actions)
            delta, V[s] = max(delta, abs(v - V[s])), v
        if delta < threshold:
            return V, {s: max(actions, key=lambda a: q(s, a)) for s in states}

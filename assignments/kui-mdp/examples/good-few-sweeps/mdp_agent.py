"""Pays rewards on arrival, and evaluates a policy by twenty sweeps: modified policy iteration."""

import random
from collections import defaultdict

from kuimaze import ACTION


def worth(problem, state, action, gamma, future):
    outcomes = problem.get_next_states_and_probs(state, action)
    return sum(p * (problem.get_state_reward(s) + gamma * future[s]) for s, p in outcomes)


def greedy(problem, states, gamma, future):
    return {s: max(ACTION, key=lambda a: worth(problem, s, a, gamma, future)) for s in states}


def find_policy_via_value_iteration(problem, discount_factor, epsilon):
    states = [s for s in problem.get_all_states() if not problem.is_terminal_state(s)]
    future = defaultdict(float)
    while True:
        new = {
            s: max(worth(problem, s, a, discount_factor, future) for a in ACTION) for s in states
        }
        if all(abs(new[s] - future[s]) < epsilon for s in states):
            return greedy(problem, states, discount_factor, future)
        future.update(new)


def find_policy_via_policy_iteration(problem, discount_factor):
    states = [s for s in problem.get_all_states() if not problem.is_terminal_state(s)]
    future = defaultdict(float)
    policy, previous = {s: random.choice(list(ACTION)) for s in states}, None
    while policy != previous:
        for _ in range(20):
            for s in states:
                future[s] = worth(problem, s, policy[s], discount_factor, future)
        policy, previous = greedy(problem, states, discount_factor, future), policy
    return policy

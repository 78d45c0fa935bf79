import numpy as np


def policy_evaluation(policy, R, T, gamma, tol=1e-3):
    """
    policy: (num_states,), R: (num_states, num_actions)
    T: (num_states, num_actions, num_states)
    """
    num_states = R.shape[0]
    value_function = np.zeros(num_states)

    for _ in range(10000):
        previous = np.copy(value_function)
        for state in range(num_states):
            action = policy[state]
            onward = np.sum(T[state, action] * previous)
            value_function[state] = R[state, action] + gamma * onward
        if np.linalg.norm(value_function - previous, np.inf) < tol:
            break

    return value_function

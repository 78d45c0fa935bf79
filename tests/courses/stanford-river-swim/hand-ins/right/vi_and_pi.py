import numpy as np
from riverswim import RiverSwim

np.set_printoptions(precision=3)

def bellman_backup(state, action, R, T, gamma, V):
    backup_val = None
    ### YOUR CODE ###
    backup_val = R[state, action] + gamma * np.dot(T[state, action], V)
    return backup_val

def policy_evaluation(policy, R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    value_function = np.zeros(num_states)
    ### YOUR CODE ###
    while True:
        new = np.array([bellman_backup(s, policy[s], R, T, gamma, value_function) for s in range(num_states)])
        gap = np.abs(new - value_function).max()
        value_function = new
        if gap < tol:
            break
    return value_function

def policy_iteration(R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    policy = np.zeros(num_states, dtype=int)
    ### YOUR CODE ###
    while True:
        V_policy = policy_evaluation(policy, R, T, gamma, tol)
        greedy = np.argmax(R + gamma * T @ V_policy, axis=1)
        if np.array_equal(greedy, policy):
            break
        policy = greedy
    return V_policy, policy

def value_iteration(R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    value_function = np.zeros(num_states)
    policy = np.zeros(num_states, dtype=int)
    ### YOUR CODE ###
    gap = np.inf
    while gap > tol:
        gap = 0
        for s in range(num_states):
            qs = [bellman_backup(s, a, R, T, gamma, value_function) for a in range(num_actions)]
            gap = max(gap, abs(max(qs) - value_function[s]))
            value_function[s] = max(qs)
            policy[s] = qs.index(max(qs))
    return value_function, policy

if __name__ == "__main__":
    R, T = RiverSwim("WEAK", 1234).get_model()
    for g in np.arange(0.5, 1, 0.01):
        print(g, [["L", "R"][a] for a in value_iteration(R, T, g)[1]])

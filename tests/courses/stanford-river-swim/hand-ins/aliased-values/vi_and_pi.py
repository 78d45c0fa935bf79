import numpy as np
from riverswim import RiverSwim

np.set_printoptions(precision=3)

def bellman_backup(state, action, R, T, gamma, V):
    backup_val = None
    ### YOUR CODE ###
    backup_val = R[state][action]
    for s2 in range(len(V)):
        backup_val += gamma * T[state][action][s2] * V[s2]
    return backup_val

def policy_evaluation(policy, R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    value_function = np.zeros(num_states)
    ### YOUR CODE ###
    while True:
        prev = np.copy(value_function)
        for s in range(num_states):
            value_function[s] = bellman_backup(s, int(policy[s]), R, T, gamma, prev)
        if np.linalg.norm(value_function - prev, ord=np.inf) <= tol:
            break
    return value_function

def policy_iteration(R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    policy = np.zeros(num_states, dtype=int)
    ### YOUR CODE ###
    stable = False
    while not stable:
        V_policy = policy_evaluation(policy, R, T, gamma, tol)
        stable = True
        for s in range(num_states):
            a = max(range(num_actions), key=lambda a: bellman_backup(s, a, R, T, gamma, V_policy))
            if a != policy[s]:
                policy[s], stable = a, False
    return V_policy, policy

def value_iteration(R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    value_function = np.zeros(num_states)
    policy = np.zeros(num_states, dtype=int)
    ### YOUR CODE ###
    while True:
        prev = value_function
        for s in range(num_states):
            q = [bellman_backup(s, a, R, T, gamma, prev) for a in range(num_actions)]
            value_function[s] = np.max(q)
            policy[s] = np.argmax(q)
        if np.linalg.norm(value_function - prev, ord=np.inf) <= tol:
            break
    return value_function, policy

if __name__ == "__main__":
    R, T = RiverSwim("WEAK", 1234).get_model()
    for g in np.arange(0.5, 1, 0.01):
        print(g, [["L", "R"][a] for a in value_iteration(R, T, g)[1]])

import numpy as np
from riverswim import RiverSwim

np.set_printoptions(precision=3)

def bellman_backup(state, action, R, T, gamma, V):
    backup_val = None
    ### YOUR CODE ###
    backup_val = gamma * (R[state, action] + (T[state, action, :] * V).sum())
    return backup_val

def policy_evaluation(policy, R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    value_function = np.zeros(num_states)
    ### YOUR CODE ###
    idx = np.arange(num_states)
    value_function = np.linalg.inv(np.eye(num_states) - gamma * T[idx, policy]) @ R[idx, policy]
    return value_function

def policy_iteration(R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    policy = np.zeros(num_states, dtype=int)
    ### YOUR CODE ###
    for _ in range(100):
        V_policy = policy_evaluation(policy, R, T, gamma)
        policy = (R + gamma * np.einsum("sat,t->sa", T, V_policy)).argmax(-1)
    return V_policy, policy

def value_iteration(R, T, gamma, tol=1e-3):
    num_states, num_actions = R.shape
    value_function = np.zeros(num_states)
    policy = np.zeros(num_states, dtype=int)
    ### YOUR CODE ###
    while True:
        Q = R + gamma * np.einsum("sat,t->sa", T, value_function)
        if np.allclose(Q.max(-1), value_function, rtol=0, atol=tol):
            return Q.max(-1), Q.argmax(-1)
        value_function = Q.max(-1)
    return value_function, policy

if __name__ == "__main__":
    R, T = RiverSwim("WEAK", 1234).get_model()
    for g in np.arange(0.5, 1, 0.01):
        print(g, [["L", "R"][a] for a in value_iteration(R, T, g)[1]])

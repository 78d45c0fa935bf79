import numpy as np
import gymnasium

def evaluate_policy_sync(env, value_func, gamma, policy, max_iterations=int(1e3), tol=1e-3):
    """Returns the value function and the number of iterations."""
    for i in range(max_iterations):
        new = np.zeros_like(value_func)
        for s in range(env.observation_space.n):
            for p, s2, r, done in env.unwrapped.P[s][policy[s]]:
                new[s] += p * (r + gamma * value_func[s2] * (not done))
        delta, value_func = np.abs(new - value_func).max(), new
        if delta < tol:
            break
    return value_func, i + 1

def improve_policy(env, gamma, value_func, policy):
    new = policy.copy()
    for s in range(env.observation_space.n):
        new[s] = np.argmax([sum(p * (r + gamma * value_func[s2]) for p, s2, r, _ in env.unwrapped.P[s][a]) for a in range(env.action_space.n)])
    return (new != policy).any(), new

def policy_iteration_sync(env, gamma, max_iterations=int(1e3), tol=1e-3):
    policy = np.zeros(env.observation_space.n, dtype='int')
    value_func = np.zeros(env.observation_space.n)
    total = 0
    for k in range(max_iterations):
        value_func, n = evaluate_policy_sync(env, value_func, gamma, policy, max_iterations, tol)
        total += n
        changed, policy = improve_policy(env, gamma, value_func, policy)
        if not changed:
            break
    return policy, value_func, k + 1, total

def value_iteration_sync(env, gamma, max_iterations=int(1e3), tol=1e-3):
    V = np.zeros(env.observation_space.n)
    for i in range(max_iterations):
        new = np.array([max(sum(p * (r + gamma * V[s2]) for p, s2, r, _ in env.unwrapped.P[s][a]) for a in range(env.action_space.n)) for s in range(len(V))])
        delta, V = np.abs(new - V).max(), new
        if delta < tol:
            break
    return V, i + 1

if __name__ == "__main__":
    env = gymnasium.make("FrozenLake-v1", map_name="8x8", is_slippery=False)
    print(policy_iteration_sync(env, 0.9), value_iteration_sync(env, 0.9))

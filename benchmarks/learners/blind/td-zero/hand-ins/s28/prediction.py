from collections import defaultdict


def td_prediction(env, policy, n_episodes, alpha=0.1, gamma=1.0):
    V = defaultdict(float)
    for _ in range(n_episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not terminated and not truncated:
            next_state, reward, terminated, truncated, _ = env.step(policy(state))
            # V(S) <- V(S) + alpha * error
            error = reward + gamma * V[next_state]
            V[state] = V[state] + alpha * error
            state = next_state
    return V

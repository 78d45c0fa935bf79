"""Example: the state is never advanced."""


def evaluate(env, policy, episodes, alpha, gamma):
    values = [0.0] * env.observation_space.n
    for _ in range(episodes):
        state, _ = env.reset()
        done = False
        while not done:
            next_state, reward, terminated, truncated, _ = env.step(policy(state))
            done = terminated or truncated
            td_target = reward if terminated else reward + gamma * values[next_state]
            values[state] += alpha * (td_target - values[state])
    return values

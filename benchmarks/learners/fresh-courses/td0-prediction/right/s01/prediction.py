import numpy as np


def td_zero(policy, env, num_episodes, alpha=0.1, gamma=1.0):
    """
    Estimate v_pi with one-step TD.

    policy: function from a state to an action
    """
    V = np.zeros(env.observation_space.n)
    for k in range(num_episodes):
        state, _ = env.reset()
        while True:
            next_state, reward, terminated, truncated, _ = env.step(policy(state))
            v_next = 0 if terminated else V[next_state]
            V[state] = V[state] + alpha * (reward + gamma * v_next - V[state])
            state = next_state
            if terminated or truncated:
                break
    return V

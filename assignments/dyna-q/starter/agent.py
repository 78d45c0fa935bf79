"""Dyna-Q. task.md has the rules."""


def learn(env, steps, planning_steps, alpha, gamma, epsilon):
    q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    planned = []

    state, _ = env.reset()
    for _ in range(steps):
        action = env.action_space.sample()  # 1. Choose epsilon-greedily instead.
        next_state, reward, terminated, truncated, _ = env.step(action)

        # 2. Update q from this step.

        # 3. Remember what this action did.

        # 4. Make planning_steps updates from memory, and add each (state, action) to planned.

        state = env.reset()[0] if terminated or truncated else next_state
    return q, planned

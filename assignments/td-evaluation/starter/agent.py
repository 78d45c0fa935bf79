"""TD(0) evaluation. Try it with: grader check td-evaluation agent.py"""


def evaluate(env, policy, episodes, alpha, gamma):
    """Return the value of each state under `policy`, as estimated in `episodes` episodes."""
    values = [0.0] * env.observation_space.n
    for _ in range(episodes):
        state, _ = env.reset()
        done = False
        while not done:
            next_state, _reward, terminated, truncated, _ = env.step(policy(state))
            # Your work: learn from this step.
            state, done = next_state, terminated or truncated
    return values

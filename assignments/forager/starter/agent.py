"""A rabbit that learns to find grass. See task.md."""


def compress(rabbit, grass):
    """Return how many moves the rabbit is from the grass. Both are (row, column)."""
    return 0  # Your code.


def learn(env, lives, memory, decay):
    """Return the value of each compressed state."""
    values = [0.0] * env.size
    for _ in range(lives):
        (_rabbit, _grass), _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            move = env.action_space.sample()  # Your code: take a best move instead.
            (_rabbit, _grass), _change, terminated, truncated, _ = env.step(move)
            # Your code: remember the change, and count the visit whose memory is now full.
    return values

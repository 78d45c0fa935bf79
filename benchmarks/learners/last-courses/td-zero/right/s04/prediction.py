from collections import defaultdict


def transitions(env, pi):
    """Yield (s, r, s', terminal) for one episode."""
    s, _ = env.reset()
    while True:
        s_new, r, terminal, timeout, _ = env.step(pi(s))
        yield s, r, s_new, terminal
        if terminal or timeout:
            return
        s = s_new


def td_prediction(pi, env, episodes, step_size, discount):
    values = defaultdict(float)
    for _ in range(episodes):
        for s, r, s_new, terminal in transitions(env, pi):
            mask = 0.0 if terminal else 1.0
            error = r + mask * discount * values[s_new] - values[s]
            values[s] += step_size * error
    return values

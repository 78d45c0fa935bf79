class Estimator:
    def __init__(self, discount, rate):
        self.discount = discount
        self.rate = rate
        self.values = {}

    def observe(self, before, reward, after, is_final):
        current = self.values.get(before, 0.0)
        target = reward
        if not is_final:
            target += self.discount * self.values.get(after, 0.0)
        surprise = target - current
        self.values[before] = current + self.rate * surprise


def td_zero(pi, env, episodes, alpha, gamma):
    est = Estimator(alpha, gamma)
    for _ in range(episodes):
        pos, info = env.reset()
        running = True
        while running:
            move = pi(pos)
            new_pos, reward, final, timed_out, info = env.step(move)
            est.observe(pos, reward, new_pos, final)
            pos = new_pos
            running = not (final or timed_out)
    return est.values

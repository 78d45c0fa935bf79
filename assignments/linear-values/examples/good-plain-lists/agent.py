"""Example: no numpy, and each episode's updates run backwards."""


def learn(env, features, episodes, alpha, gamma):
    w = [0.0 for _ in features(0)]
    for _ in range(episodes):
        trail, done = [[env.reset()[0], None]], False
        while not done:
            state, trail[-1][1], done, _, _ = env.step(0)
            trail.append([state, None])
        g = 0
        for state, reward in trail[-2::-1]:
            g = gamma * g + reward
            x = list(features(state))
            error = sum(wi * xi for wi, xi in zip(w, x, strict=True)) - g
            w = [wi - alpha * error * xi for wi, xi in zip(w, x, strict=True)]
    return tuple(w)

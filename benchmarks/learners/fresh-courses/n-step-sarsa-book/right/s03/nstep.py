import random
from collections import defaultdict, deque


def n_step_sarsa(env, n, num_eps, step_size, discount, eps):
    q = defaultdict(float)

    def choose(state):
        if random.random() < eps:
            return random.randrange(env.nA)
        return max(range(env.nA), key=lambda a: q[(state, a)])

    def update_oldest(window, tail):
        ret = tail
        for _, _, rew in reversed(window):
            ret = rew + discount * ret
        state, action, _ = window.popleft()
        q[(state, action)] += step_size * (ret - q[(state, action)])

    for _ in range(num_eps):
        window = deque()
        state = env.reset()
        action = choose(state)
        while True:
            new_state, reward, done, _ = env.step(action)
            window.append((state, action, reward))
            if done:
                break
            state, action = new_state, choose(new_state)
            if len(window) == n:
                update_oldest(window, q[(state, action)])
        # episode over, nothing to bootstrap from
        while window:
            update_oldest(window, 0.0)
    return q

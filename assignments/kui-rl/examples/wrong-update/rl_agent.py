"""Its target looks at the state that it left, not the one it reached, so no reward spreads."""

import random


def learn_policy(env, alpha=0.1, gamma=0.9):
    q = {tuple(state[:2]): [0.0, 0.0, 0.0, 0.0] for state in env.get_all_states()}
    for _ in range(150):
        here = env.reset()[:2]
        for _ in range(100):
            values = q[here]
            action = random.randrange(4) if random.random() < 0.3 else values.index(max(values))
            there, reward, done, _ = env.step(action)
            values[action] += alpha * (reward + gamma * max(q[here]) - values[action])
            here = there[:2]
            if done:
                break
    return {cell: q[cell].index(max(q[cell])) for cell in q}

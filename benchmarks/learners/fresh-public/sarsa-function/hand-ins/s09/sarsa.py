import random


def pick(qs, e):
    # qs looks like {action: value}
    if random.random() < e:
        return random.choice(list(qs))
    return max(qs, key=qs.get)


def sarsa(env, n, lr, y, e):
    acts = range(env.action_space.n)
    cells = range(env.observation_space.n)
    memory = {c: {a: 0.0 for a in acts} for c in cells}

    for _ in range(n):
        obs = env.reset()
        act = pick(memory[obs], e)
        d = False
        while d == False:
            obs1, rew, d, _i = env.step(act)
            act1 = pick(memory[obs1], e)
            obs, act = obs1, act1
            backup = rew if d else rew + y * memory[obs1][act1]
            memory[obs][act] += lr * (backup - memory[obs][act])

    return {c: [memory[c][a] for a in acts] for c in cells}

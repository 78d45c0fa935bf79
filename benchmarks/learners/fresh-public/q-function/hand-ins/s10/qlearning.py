import random

Q = {}


def getQ(s, a):
    return Q.get((s, a), 0.0)


def max_Q(s, actions):
    val = 0
    for a in actions:
        if getQ(s, a) > val:
            val = getQ(s, a)
    return val


def chooseAction(s, actions, epsilon):
    if random.random() < epsilon:
        return random.choice(actions)
    q = [getQ(s, a) for a in actions]
    # several state-action values may be equal, pick one of them
    return random.choice([a for a in actions if q[a] == max(q)])


def q_learning(env, nEpisodes, alpha, gamma, epsilon):
    Q.clear()
    actions = list(range(env.action_space.n))
    for ep in range(1, nEpisodes):
        s, _ = env.reset()
        finished = False
        while not finished:
            a = chooseAction(s, actions, epsilon)
            s2, r, term, trunc, _ = env.step(a)
            finished = term or trunc
            if finished:
                target = r
            else:
                target = r + gamma * max_Q(s2, actions)
            Q[(s, a)] = getQ(s, a) + alpha * (target - getQ(s, a))
            s = s2
    return dict(Q)

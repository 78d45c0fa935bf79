import random
from collections import defaultdict

EPSILON = 0.05


def run_sarsa(env, n, alpha, gamma):
    value = defaultdict(lambda: [0.0] * env.nA)
    steps_taken = defaultdict(int)

    def behaviour(s):
        greedy = value[s].index(max(value[s]))
        return random.choices([greedy, random.randrange(env.nA)], [1 - EPSILON, EPSILON])[0]

    for episode in range(1, n + 1):
        cur = env.reset()
        cur_a = behaviour(cur)
        while True:
            new, reward, over, _ = env.step(cur_a)
            steps_taken[episode] += 1
            if over:
                value[cur][cur_a] += alpha * (reward - value[cur][cur_a])
                break
            new_a = behaviour(new)
            value[cur][cur_a] += alpha * (reward + gamma * value[new][new_a] - value[cur][cur_a])
            cur, cur_a = new, new_a
    return list(steps_taken.values()), value

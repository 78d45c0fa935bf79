import random
from collections import defaultdict


def nstep(env, gamma, alpha, epsilon, n, episodes):
    Q = defaultdict(float)
    moves = list(range(env.nA))

    def pi(pos):
        if random.random() < epsilon:
            return random.choice(moves)
        return max(moves, key=lambda m: Q[pos, m])

    for _ in range(episodes):
        pos = env.reset()
        visited, earned = [(pos, pi(pos))], []
        done = False
        while earned or not done:
            if not done:
                pos, reward, done, _ = env.step(visited[-1][1])
                earned.append(reward)
                visited.append((pos, pi(pos)))
            if done or len(earned) == n:
                total, factor = 0.0, 1.0
                for reward in earned:
                    total += factor * reward
                    factor *= gamma
                if not done:
                    total += factor * Q[visited[-1]]
                oldest = visited.pop(0)
                earned.pop(0)
                Q[oldest] += alpha * (total - Q[oldest])
    return Q

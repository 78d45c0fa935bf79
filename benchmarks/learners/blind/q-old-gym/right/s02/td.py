import numpy as np


def q_learning(env, num_episodes, discount_factor=1.0, alpha=0.5, epsilon=0.1):
    qtab = np.zeros([env.nS, env.nA])
    scores = []
    for ep in range(num_episodes):
        s = env.reset()
        score = 0
        while True:
            # explore or exploit
            if np.random.uniform(0, 1) < epsilon:
                a = np.random.randint(0, env.nA)
            else:
                a = np.argmax(qtab[s, :])
            s1, r, d, info = env.step(a)
            score += r
            qtab[s, a] = qtab[s, a] + alpha * (r + discount_factor * np.max(qtab[s1, :]) - qtab[s, a])
            if d:
                break
            s = s1
        scores.append(score)
    print("avg score", sum(scores) / len(scores))
    return qtab, scores

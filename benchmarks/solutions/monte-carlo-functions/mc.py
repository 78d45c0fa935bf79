import numpy as np, random
from collections import defaultdict
import gymnasium as gym

def initial_policy(observation):
    score, dealer, ace = observation
    return 0 if score >= 20 else 1

def play(policy, env):
    episode, (s, _) = [], env.reset()
    while True:
        a = policy(s)
        s2, r, done, cut, _ = env.step(a)
        episode.append((s, a, r))
        s = s2
        if done or cut:
            return episode

def mc_prediction(policy, env, n_episodes, gamma=1.0):
    returns_sum, returns_count, V = defaultdict(float), defaultdict(float), defaultdict(float)
    for _ in range(n_episodes):
        episode, G = play(policy, env), 0
        states = [s for s, _, _ in episode]
        for t in reversed(range(len(episode))):
            s, _, r = episode[t]
            G = gamma * G + r
            if s not in states[:t]:
                returns_sum[s] += G
                returns_count[s] += 1
                V[s] = returns_sum[s] / returns_count[s]
    return V

def epsilon_greedy(Q, state, nA, epsilon=0.1):
    return random.randrange(nA) if random.random() < epsilon else int(np.argmax(Q[state]))

def mc_control_epsilon_greedy(env, n_episodes, gamma=1.0, epsilon=0.1):
    nA = env.action_space.n
    N, Q = defaultdict(int), defaultdict(lambda: np.zeros(nA))
    for _ in range(n_episodes):
        epsilon = epsilon - 0.1 / n_episodes
        episode, G = play(lambda s: epsilon_greedy(Q, s, nA, epsilon), env), 0
        pairs = [(s, a) for s, a, _ in episode]
        for t in reversed(range(len(episode))):
            s, a, r = episode[t]
            G = gamma * G + r
            if (s, a) not in pairs[:t]:
                N[s, a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s, a]
    return Q

if __name__ == "__main__":
    env = gym.make("Blackjack-v1")
    mc_prediction(initial_policy, env, 10000)
    mc_control_epsilon_greedy(env, 500000)

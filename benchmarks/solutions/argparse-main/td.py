import argparse
import gymnasium as gym
import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("--alpha", default=0.1, type=float)
parser.add_argument("--episodes", default=1000, type=int)
parser.add_argument("--epsilon", default=0.1, type=float)
parser.add_argument("--gamma", default=0.99, type=float)
parser.add_argument("--n", default=4, type=int)

def main(env, args):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    def pick(s):
        return env.action_space.sample() if np.random.uniform() < args.epsilon else int(Q[s].argmax())
    for _ in range(args.episodes):
        s, _ = env.reset()
        S, A, R, T, t = [s], [pick(s)], [0], float("inf"), 0
        while True:
            if t < T:
                s, r, term, trunc, _ = env.step(A[t])
                S.append(s); R.append(r); A.append(pick(s))
                if term or trunc:
                    T = t + 1
            tau = t - args.n + 1
            if tau >= 0:
                end = min(tau + args.n, T)
                G = sum(args.gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, end + 1))
                if end < T or not term:
                    G += args.gamma ** (end - tau) * Q[S[end], A[end]]
                Q[S[tau], A[tau]] += args.alpha * (G - Q[S[tau], A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q

if __name__ == "__main__":
    main(gym.make("Taxi-v3"), parser.parse_args())

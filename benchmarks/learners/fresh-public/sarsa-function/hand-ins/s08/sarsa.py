import numpy as np


def policy(values, EPSILON):
    if np.random.binomial(1, EPSILON) == 1:
        return np.random.choice(len(values))
    return np.random.choice([i for i, v in enumerate(values) if v == np.max(values)])


# an episode with Sarsa
# @return: number of time steps
def episode(env, q_value, ALPHA, GAMMA, EPSILON):
    time = 0
    S = env.reset()
    A = policy(q_value[S], EPSILON)
    is_end = False
    while not is_end:
        S_prime, R, is_end, _ = env.step(A)
        A_prime = policy(q_value[S_prime], EPSILON)
        q_value[S, A] += ALPHA * (R + q_value[S_prime, A_prime] - q_value[S, A])
        S = S_prime
        A = A_prime
        time += 1
    return time


def sarsa(env, episode_limit, step_size, discount, exploration):
    steps = []
    ep = 0
    while ep < episode_limit:
        q_value = np.zeros((env.nS, env.nA))
        steps.append(episode(env, q_value, step_size, discount, exploration))
        ep += 1
    return q_value

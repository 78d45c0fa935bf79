import sys
from collections import defaultdict
import numpy as np


def update_Q(Qsa, Qsa_next, reward, alpha, gamma):
    """ updates the action-value estimate using the most recent time step """
    return Qsa + (alpha * (reward + (gamma * Qsa_next) - Qsa))


def get_action(Q_s, nA, eps):
    policy_s = np.ones(nA) * eps / nA
    policy_s[np.argmax(Q_s)] = 1 - eps + (eps / nA)
    return np.random.choice(np.arange(nA), p=policy_s)


def sarsa(env, num_episodes, max_t, alpha, gamma=1.0, eps=0.1):
    Q = defaultdict(lambda: np.zeros(env.nA))
    scores = []
    for i_episode in range(1, num_episodes+1):
        # monitor progress
        if i_episode % 100 == 0:
            print("Episode {}/{}".format(i_episode, num_episodes), end="")
            sys.stdout.flush()
        score = 0
        state = env.reset()
        action = get_action(Q[state], env.nA, eps)
        for t_step in np.arange(max_t):
            next_state, reward, done, info = env.step(action)
            score += reward
            if not done:
                next_action = get_action(Q[next_state], env.nA, eps)
                Q[state][action] = update_Q(Q[state][action], Q[next_state][next_action],
                                            reward, alpha, gamma)
                state = next_state    # S <- S'
                action = next_action  # A <- A'
            if done:
                Q[state][action] = update_Q(Q[state][action], 0, reward, alpha, gamma)
                scores.append(score)
                break
    return Q, scores

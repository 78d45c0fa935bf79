import numpy as np


def part(student, env, n_states, n_actions, episodes, max_steps, alpha, gamma, epsilon, min_epsilon, decay_rate):
    student.env, student.learning_rate, student.gamma = env, alpha, gamma
    table = np.zeros((n_states, n_actions))
    return student.train(episodes, min_epsilon, epsilon, decay_rate, env, max_steps, table)

import numpy as np


def part(student, old_env, n_states, n_actions, episodes, max_steps, alpha, gamma, epsilon):
    student.learning_rate, student.gamma = alpha, gamma
    table = np.zeros((n_states, n_actions))
    return student.train(old_env, table, episodes, max_steps, epsilon)

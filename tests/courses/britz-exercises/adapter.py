def planning(student, old_env, theta, gamma):
    return student.value_iteration(old_env, theta, gamma)


def monte_carlo(student, old_env, episodes, gamma, epsilon):
    return student.mc_control_epsilon_greedy(old_env, episodes, gamma, epsilon)[0]


def sarsa(student, old_env, episodes, gamma, alpha, epsilon):
    return student.sarsa(old_env, episodes, gamma, alpha, epsilon)[0]


def q_learning(student, old_env, episodes, gamma, alpha, epsilon):
    return student.q_learning(old_env, episodes, gamma, alpha, epsilon)[0]

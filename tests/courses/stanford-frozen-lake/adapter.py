def evaluation(student, P, n_states, n_actions, policy, gamma, max_iteration, tol):
    return student.policy_evaluation(P, n_states, n_actions, policy, gamma, max_iteration, tol)


def improvement(student, P, n_states, n_actions, values, policy, gamma):
    return student.policy_improvement(P, n_states, n_actions, values, policy, gamma)


def policy_iteration(student, P, n_states, n_actions, gamma, max_iteration, tol):
    return student.policy_iteration(P, n_states, n_actions, gamma, max_iteration, tol)


def value_iteration(student, P, n_states, n_actions, gamma, max_iteration, tol):
    return student.value_iteration(P, n_states, n_actions, gamma, max_iteration, tol)


def q_learning(student, old_env, episodes, gamma, alpha, epsilon, decay_rate):
    return student.learn_Q_QLearning(old_env, episodes, gamma, alpha, epsilon, decay_rate)


def sarsa(student, old_env, episodes, gamma, alpha, epsilon, decay_rate):
    return student.learn_Q_SARSA(old_env, episodes, gamma, alpha, epsilon, decay_rate)

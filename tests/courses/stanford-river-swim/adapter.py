def backup(student, rewards, transitions, gamma, values):
    return lambda s, a: student.bellman_backup(s, a, rewards, transitions, gamma, values)


def evaluation(student, policy, rewards, transitions, gamma, tol):
    return student.policy_evaluation(policy, rewards, transitions, gamma, tol)


def policy_iteration(student, rewards, transitions, gamma, tol):
    return student.policy_iteration(rewards, transitions, gamma, tol)


def value_iteration(student, rewards, transitions, gamma, tol):
    return student.value_iteration(rewards, transitions, gamma, tol)

def part(student, old_env, gamma, theta):
    return student.policy_iteration(old_env, gamma, theta)

def part(student, policy_matrix, old_env, gamma, theta):
    return student.policy_eval(policy_matrix, old_env, discount_factor=gamma, theta=theta)

def part(student, env, policy, episodes, alpha, gamma):
    return student.td_zero(policy, env, episodes, alpha, gamma)

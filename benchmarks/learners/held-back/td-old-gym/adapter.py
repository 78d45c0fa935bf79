def part(student, old_env, policy, episodes, alpha, gamma):
    return student.evaluate(policy, old_env, gamma, alpha, episodes)

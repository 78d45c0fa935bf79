def part(student, old_env, episodes, alpha, gamma, epsilon):
    student.EPSILON = epsilon
    lengths, q = student.run_sarsa(old_env, episodes, alpha, gamma)
    return q

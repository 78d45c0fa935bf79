def part(student, old_env, episodes, alpha, gamma, epsilon):
    return student.sarsa(old_env, episodes, discount_factor=gamma, alpha=alpha, epsilon=epsilon)

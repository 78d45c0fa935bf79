def part(student, old_env, episodes, n, alpha, gamma, epsilon):
    return student.n_step_sarsa(old_env, n, alpha, gamma, epsilon, episodes)

def part(student, env, episodes, n, alpha, gamma, epsilon):
    return student.n_step_sarsa(env, episodes, n, alpha, gamma, epsilon)

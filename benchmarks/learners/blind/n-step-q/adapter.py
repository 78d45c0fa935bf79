def part(student, old_env, episodes, n, alpha, gamma, epsilon):
    return student.n_step_q(old_env, episodes, n, alpha, gamma, epsilon)

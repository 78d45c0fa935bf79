def part(student, old_env, episodes, alpha, gamma, epsilon, n):
    return student.nstep(old_env, gamma, alpha, epsilon, n, episodes)

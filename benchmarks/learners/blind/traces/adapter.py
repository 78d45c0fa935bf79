def part(student, env, episodes, alpha, gamma, epsilon, lam):
    return student.sarsa_lambda(env, episodes, alpha, gamma, lam, epsilon)

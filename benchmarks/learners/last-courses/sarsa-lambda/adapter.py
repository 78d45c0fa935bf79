def part(student, env, episodes, alpha, gamma, epsilon, lam):
    return student.sarsa_lambda(env, episodes, lam, alpha, gamma, epsilon)

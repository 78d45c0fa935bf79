def part(student, env, episodes, alpha, gamma, epsilon, decay):
    return student.sarsa(env, episodes, gamma, alpha, epsilon, decay)

def part(student, env, episodes, alpha, gamma, epsilon):
    return student.learn_q(episodes, env, gamma, epsilon, alpha)

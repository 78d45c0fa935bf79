def part(student, env, episodes, alpha, gamma, epsilon, min_epsilon, decay_rate):
    return student.train(env, episodes, alpha, gamma, epsilon, min_epsilon, decay_rate)

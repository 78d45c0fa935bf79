def part(student, env, episodes, max_steps, alpha, gamma, epsilon, min_epsilon, decay_rate):
    return student.train(env, episodes, max_steps, alpha, gamma, epsilon, min_epsilon, decay_rate)

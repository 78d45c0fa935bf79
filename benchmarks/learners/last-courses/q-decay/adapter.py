def part(student, env, episodes, alpha, gamma, epsilon, decay, min_epsilon):
    q, _ = student.q_learning(env, episodes, alpha, gamma, epsilon, decay, min_epsilon)
    return q

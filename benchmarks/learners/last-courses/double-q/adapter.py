def part(student, env, episodes, alpha, gamma, epsilon):
    first, second = student.double_q_learning(env, gamma, alpha, epsilon, episodes)
    return first, second

def part(student, env, episodes, alpha, gamma, epsilon):
    return student.double_q_learning(env, episodes, alpha, gamma, epsilon)

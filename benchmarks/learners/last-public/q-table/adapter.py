def part(student, env, episodes, alpha, gamma, epsilon):
    return student.q_learning(env, episodes, alpha, gamma, epsilon)

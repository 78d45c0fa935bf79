def part(student, old_env, episodes, alpha, gamma, epsilon):
    q, stats = student.q_learning(old_env, episodes, gamma, alpha, epsilon)
    return q

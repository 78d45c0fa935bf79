def part(student, old_env, episodes, max_steps, alpha, gamma, epsilon):
    q, _ = student.sarsa(old_env, episodes, max_steps, alpha, gamma, epsilon)
    return q

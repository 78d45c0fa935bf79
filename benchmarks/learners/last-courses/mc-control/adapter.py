def part(student, old_env, episodes, gamma, epsilon):
    q, _ = student.mc_control(old_env, episodes, gamma, epsilon)
    return q

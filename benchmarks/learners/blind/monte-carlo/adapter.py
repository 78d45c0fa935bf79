def part(student, old_env, episodes, gamma, epsilon):
    policy, q = student.mc_control(old_env, episodes, gamma, epsilon)
    return q

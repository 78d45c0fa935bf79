def part(student, old_env, episodes, gamma, epsilon):
    return student.mc_control(old_env, episodes, gamma, epsilon)

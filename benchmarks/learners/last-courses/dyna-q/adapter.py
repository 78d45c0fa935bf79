def part(student, env, episodes, alpha, gamma, epsilon, planning_steps):
    return student.dyna_q(env, episodes, planning_steps, alpha, gamma, epsilon)

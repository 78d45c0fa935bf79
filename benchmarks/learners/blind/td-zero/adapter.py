def part(student, env, policy, episodes, alpha, gamma):
    return student.td_prediction(env, policy, episodes, alpha, gamma)

def part(student, env, policy, episodes, alpha, gamma):
    return student.td_prediction(policy, env, episodes, alpha, gamma)

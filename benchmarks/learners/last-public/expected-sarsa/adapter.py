def part(student, env, episodes, alpha, gamma, epsilon):
    return student.expected_sarsa(env, episodes, alpha, gamma, epsilon)

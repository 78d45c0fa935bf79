def part(student, env, episodes, alpha, gamma, epsilon, floor):
    return student.expected_sarsa(env, episodes, alpha, gamma, epsilon, floor)

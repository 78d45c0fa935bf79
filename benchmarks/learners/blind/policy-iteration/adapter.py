def part(student, rewards, transitions, gamma, tol):
    return student.policy_iteration(rewards, transitions, gamma, tol)

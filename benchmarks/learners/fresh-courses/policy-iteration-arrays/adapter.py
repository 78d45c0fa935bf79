def part(student, transitions, rewards, gamma, tol):
    return student.policy_iteration(transitions, rewards, gamma, tol)

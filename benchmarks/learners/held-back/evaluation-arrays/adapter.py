def part(student, policy, rewards, transitions, gamma, tol):
    return student.policy_evaluation(policy, rewards, transitions, gamma, tol)

def part(student, P, n_states, n_actions, gamma, tol):
    return student.value_iteration(P, n_states, n_actions, gamma=gamma, tol=tol)

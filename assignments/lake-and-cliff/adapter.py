"""How each part calls the students' notebook. A function gets what it names."""


def planning(student, P, n_states, n_actions, gamma, tolerance):
    return student.value_iteration(P, n_states, n_actions, gamma, tolerance)


def q_learning(student, env, episodes, alpha, gamma, epsilon, decay):
    student.env = env  # A student's helper may read the notebook's global.
    q, _returns = student.q_learning(env, episodes, alpha, gamma, epsilon, decay)
    return q


def sarsa(student, env, episodes, alpha, gamma, epsilon):
    student.env = env
    q, _returns = student.sarsa(env, episodes, alpha, gamma, epsilon)
    return q

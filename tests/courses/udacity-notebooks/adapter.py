def monte_carlo(student, old_env, episodes, alpha, gamma):
    return student.mc_control(old_env, episodes, alpha, gamma)[1]


def sarsa(student, old_env, episodes, alpha, gamma):
    return student.sarsa(old_env, episodes, alpha, gamma)


def q_learning(student, old_env, episodes, alpha, gamma):
    return student.q_learning(old_env, episodes, alpha, gamma)


def expected_sarsa(student, old_env, episodes, alpha, gamma):
    return student.expected_sarsa(old_env, episodes, alpha, gamma)


def taxi(student, old_env, n_actions, episodes):
    """The task fixes alpha and gamma, because the constructor takes neither."""
    agent = student.Agent(n_actions)
    for _ in range(episodes):
        state, done = old_env.reset(), False
        while not done:
            action = agent.select_action(state)
            next_state, reward, done, _ = old_env.step(action)
            agent.step(state, action, reward, next_state, done)
            state = next_state
    return agent.Q

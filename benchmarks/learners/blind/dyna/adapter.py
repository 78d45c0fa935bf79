def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon, planning_steps):
    learner = student.QLearner(n_states, n_actions, alpha, gamma, epsilon, planning_steps)
    for _ in range(episodes):
        action, done = learner.querysetstate(env.reset()[0]), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action = learner.query(state, reward)
            done = terminated or truncated
    return learner.Q

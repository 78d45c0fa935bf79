def _train(learner, env, episodes):
    for _ in range(episodes):
        action, done = learner.querysetstate(env.reset()[0]), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action, done = learner.query(state, reward), terminated or truncated
    return learner


def q_learning(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon, radr):
    learner = student.QLearner(n_states, n_actions, alpha, gamma, epsilon, radr, 0, False)
    return _train(learner, env, episodes)


def dyna(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon, radr, planning_steps):
    learner = student.QLearner(n_states, n_actions, alpha, gamma, epsilon, radr, planning_steps)
    return _train(learner, env, episodes)

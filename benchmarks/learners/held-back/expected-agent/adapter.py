def part(student, env, actions, episodes, alpha, gamma, epsilon):
    agent = student.EVSarsaAgent(alpha, epsilon, gamma, lambda s: [] if s is None else list(actions(s)))
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = agent.get_action(state)
            after, reward, terminated, truncated, _ = env.step(action)
            agent.update(state, action, reward, None if terminated else after)
            state, done = after, terminated or truncated
        agent.epsilon *= 0.99
    return agent.get_qvalue

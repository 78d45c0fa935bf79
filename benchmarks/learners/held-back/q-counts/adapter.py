def part(student, env, n_actions, episodes, gamma, epsilon):
    agent = student.CountingAgent(list(range(n_actions)), gamma, epsilon)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = agent.get_action(state)
            after, reward, terminated, truncated, _ = env.step(action)
            agent.observe(state, action, reward, after, terminated)
            state, done = after, terminated or truncated
    return agent.get_qvalue

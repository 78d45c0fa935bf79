def part(student, env, n_actions, episodes, alpha, gamma, epsilon):
    agent = student.SarsaAgent(n_actions, alpha, gamma, epsilon)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        action = agent.act(state)
        while not done:
            after, reward, terminated, truncated, _ = env.step(action)
            following = agent.act(after)
            agent.learn(state, action, reward, after, following, terminated)
            state, action, done = after, following, terminated or truncated
    return agent.q_table

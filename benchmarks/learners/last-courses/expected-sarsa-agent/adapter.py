def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon):
    agent = student.Agent(n_states, n_actions, alpha, gamma, epsilon)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = agent.act(state)
            after, reward, terminated, truncated, _ = env.step(action)
            agent.update(state, action, reward, after, terminated)
            state, done = after, terminated or truncated
    return agent.Q

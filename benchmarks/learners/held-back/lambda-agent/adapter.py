def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon, lam):
    agent = student.TraceAgent(n_states, n_actions, alpha, gamma, epsilon, lam)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        agent.new_episode()
        action = agent.choose(state)
        while not done:
            after, reward, terminated, truncated, _ = env.step(action)
            following = agent.choose(after)
            agent.learn(state, action, reward, after, following)
            state, action, done = after, following, terminated or truncated
    return agent.q

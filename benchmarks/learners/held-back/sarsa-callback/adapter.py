def part(student, env, n_states, n_actions, episodes, alpha, gamma, epsilon):
    agent = student.Sarsa(dict(states=n_states, actions=n_actions, alpha=alpha, gamma=gamma, epsilon=epsilon))
    for _ in range(episodes):
        action, done = agent.start(env.reset()[0]), False
        while not done:
            state, reward, terminated, truncated, _ = env.step(action)
            action = agent.finish(reward) if terminated else agent.step(reward, state)
            done = terminated or truncated
    return agent.weights

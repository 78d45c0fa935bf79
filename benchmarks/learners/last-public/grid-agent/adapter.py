def part(student, env, n_actions, episodes, alpha, gamma, epsilon):
    agent = student.QLearningAgent(list(range(n_actions)), alpha, gamma, epsilon)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = agent.choose_action(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            agent.learn(state, action, reward, next_state, terminated)
            state, done = next_state, terminated or truncated
    return agent.get_q

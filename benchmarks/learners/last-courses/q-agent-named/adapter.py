def part(student, env, actions, episodes, alpha, gamma, epsilon):
    def legal(state):
        return [] if state == "TERMINAL_STATE" else list(actions(state))

    agent = student.QLearningAgent(legal, alpha=alpha, gamma=gamma, epsilon=epsilon)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        while not done:
            action = agent.getAction(state)
            after, reward, terminated, truncated, _ = env.step(action)
            agent.update(state, action, "TERMINAL_STATE" if terminated else after, reward)
            state, done = after, terminated or truncated
    return agent.getQValue

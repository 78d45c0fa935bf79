def part(student, env, n_actions, episodes, gamma, epsilon):
    agent = student.MonteCarloAgent(n_actions, gamma, epsilon)
    for _ in range(episodes):
        (state, _), done = env.reset(), False
        states, actions, rewards = [], [], []
        while not done:
            states.append(state)
            actions.append(agent.act(state))
            state, reward, terminated, truncated, _ = env.step(actions[-1])
            rewards.append(reward)
            done = terminated or truncated
        agent.learn(states, actions, rewards)
    return agent.q_table
